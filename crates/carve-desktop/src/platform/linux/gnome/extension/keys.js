// Hears two keys: Escape, and a spare one that Carve presses to learn that its input has been handled.

import Clutter from "gi://Clutter";
import Meta from "gi://Meta";
import Shell from "gi://Shell";

/** XKB's code for a key that no layout uses. */
const SPARE = "0xf8";

export class Keys {
  /**
   * @param {any} main
   * @param {() => void} onEscape
   * @param {() => void} onSpare
   */
  constructor(main, onEscape, onSpare) {
    this.main = main;
    const plain = Meta.KeyBindingFlags.NONE;
    this.actions = ["Escape", SPARE].map((it) => global.display.grab_accelerator(it, plain));
    this.isWhole = !this.actions.includes(Meta.KeyBindingAction.NONE);
    const [escape, spare] = this.allow(Shell.ActionMode.ALL);
    // A binding that is filtered out goes on to the app, so Escape is heard without being taken.
    this.filter = global.window_manager.connect(
      "filter-keybinding",
      (/** @type {unknown} */ _, /** @type {any} */ binding) => {
        const isRepeat = Clutter.get_current_event()?.get_flags() & Clutter.EventFlags.FLAG_REPEATED;
        if (binding.get_name() === escape && !isRepeat) onEscape();
        if (binding.get_name() === spare && !isRepeat) onSpare();
        return binding.get_name() === escape;
      },
    );
  }

  /** @param {number} modes */
  allow(modes) {
    const names = this.actions.map((it) => Meta.external_binding_name_for_action(it));
    for (const name of names) this.main.wm.allowKeybinding(name, modes);
    return names;
  }

  release() {
    global.window_manager.disconnect(this.filter);
    this.allow(Shell.ActionMode.NONE);
    for (const action of this.actions.filter(Boolean)) global.display.ungrab_accelerator(action);
  }
}
