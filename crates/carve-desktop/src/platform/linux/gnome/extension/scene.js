// Windows, monitors and the seat, as Carve asks for them.

import Clutter from "gi://Clutter";
import Meta from "gi://Meta";
import Shell from "gi://Shell";
import St from "gi://St";

const { NORMAL, DIALOG, MODAL_DIALOG, UTILITY, TOOLBAR, SPLASHSCREEN, DROPDOWN_MENU, POPUP_MENU, COMBO } =
  Meta.WindowType;
const LISTED = [NORMAL, DIALOG, MODAL_DIALOG, UTILITY, TOOLBAR, SPLASHSCREEN];
const MENUS = [DROPDOWN_MENU, POPUP_MENU, COMBO];

/** @typedef {{x: number, y: number, width: number, height: number}} Rectangle */

/** @param {Rectangle} rectangle */
const plain = ({ x, y, width, height }) => ({ x, y, width, height });

/** @returns {any[]} Topmost first. */
export function windows() {
  /** @type {any[]} */
  const actors = global.get_window_actors();
  return actors
    .filter((it) => !it.is_destroyed())
    .map((it) => it.meta_window)
    .reverse();
}

/**
 * What a click would land on: a window's ID, or "shell" for a panel or notification.
 * Null for the background, and for a window that an animation has out of place.
 * @param {number} x
 * @param {number} y
 */
export function pick(x, y) {
  let actor = global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, x, y);
  for (; actor; actor = actor.get_parent()) {
    if (actor instanceof Meta.WindowActor) {
      return actor.scale_x === 1 && actor.scale_y === 1 ? actor.meta_window.get_id() : null;
    }
    if (actor === global.window_group) return null;
  }
  return "shell";
}

/**
 * On Wayland a tooltip has a menu's type, but takes no clicks.
 * @param {any} window
 */
function isMenu(window) {
  if (!MENUS.includes(window.window_type)) return false;
  const { x, y, width, height } = window.get_frame_rect();
  return pick(x + width / 2, y + height / 2) === window.get_id();
}

/**
 * @param {any} main
 * @param {any} keyboards
 */
export function scene(main, keyboards) {
  const [x, y, modifiers] = global.get_pointer();
  const workspace = global.workspace_manager.get_active_workspace();
  const all = windows();
  const menus = all.filter(isMenu);
  /** @type {Rectangle[]} */
  const monitors = main.layoutManager.monitors;
  const primary = main.layoutManager.primaryMonitor;
  /** @param {any} window */
  const describe = (window) => ({
    id: window.get_id(),
    pid: Math.max(window.get_pid(), 0),
    title: (window.get_title() ?? "").slice(0, 1000),
    app: window.get_wm_class(),
    frame: plain(window.get_frame_rect()),
    surface: plain(window.get_buffer_rect()),
    layer: window.get_layer(),
    parent: window.get_transient_for()?.get_id(),
    is_listed: LISTED.includes(window.window_type) && !window.is_override_redirect(),
    is_modal: window.window_type === MODAL_DIALOG,
    is_shown: window.showing_on_its_workspace() && window.located_on_workspace(workspace),
    is_focused: window.has_focus() && main.modalCount === 0 && !main.overview.visible,
    has_menu: menus.some((it) => it.get_pid() === window.get_pid()),
  });
  return {
    windows: all.map(describe),
    monitors: [...monitors].sort((a, b) => Number(b === primary) - Number(a === primary)).map(plain),
    scale: St.ThemeContext.get_for_stage(global.stage).scale_factor,
    pointer: [x, y],
    modifiers,
    layout: keyboards.getKeyboardManager().currentLayout?.groupIndex ?? 0,
    is_overview: main.overview.visible,
    is_grabbed: ![Shell.ActionMode.NORMAL, Shell.ActionMode.OVERVIEW].includes(main.actionMode),
  };
}
