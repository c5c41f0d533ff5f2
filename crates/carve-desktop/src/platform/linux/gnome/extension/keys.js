// Hears two keys: Escape, and a spare one that Carve presses to learn that its input has been handled.

import Clutter from "gi://Clutter";
import Meta from "gi://Meta";
import Shell from "gi://Shell";

/** XKB's code for a key that no layout uses. */
const SPARE = "0xf8";

/** Escape with each set of the modifiers that Carve may be holding, the bare one first. Mod5 is AltGr. */
const ESCAPES = ["<Shift>", "<Mod5>", "<Control>", "<Alt>"].reduce(
  (all, held) => [...all, ...all.map((it) => held + it)],
  ["Escape"],
);

/**
 * Newer releases filter a key's release too, and a press may come by twice.
 * @param {() => void} report
 */
function oncePerPress(report) {
  let lastTime = NaN;
  return (/** @type {any} */ event) => {
    if (event) {
      const isRepeat = event.get_flags() & Clutter.EventFlags.FLAG_REPEATED;
      if (event.type() !== Clutter.EventType.KEY_PRESS || isRepeat || event.get_time() === lastTime) return;
      lastTime = event.get_time();
    }
    report();
  };
}

export class Keys {
  /**
   * @param {any} main
   * @param {() => void} onEscape
   * @param {() => void} onSpare
   */
  constructor(main, onEscape, onSpare) {
    this.main = main;
    const { NONE } = Meta.KeyBindingAction;
    const plain = Meta.KeyBindingFlags.NONE;
    const grabs = [SPARE, ...ESCAPES].map((it) => global.display.grab_accelerator(it, plain));
    this.isWhole = !grabs.slice(0, 2).includes(NONE);
    this.actions = grabs.filter((it) => it !== NONE);
    const names = this.allow(Shell.ActionMode.ALL);
    const spare = grabs[0] === NONE ? undefined : names[0];
    const [hearEscape, hearSpare] = [onEscape, onSpare].map(oncePerPress);
    // A binding that is filtered out goes on to the app, so Escape is heard without being taken.
    this.filter = global.window_manager.connect(
      "filter-keybinding",
      (/** @type {unknown} */ _, /** @type {any} */ binding) => {
        const [name, event] = [binding.get_name(), Clutter.get_current_event()];
        const isOwnEscape = name !== spare && names.includes(name);
        if (name === spare) hearSpare(event);
        // One that was bound already, such as Alt+Escape, comes here under its own name.
        if (isOwnEscape || event?.get_key_symbol() === Clutter.KEY_Escape) hearEscape(event);
        return isOwnEscape;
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
    for (const action of this.actions) global.display.ungrab_accelerator(action);
  }
}
