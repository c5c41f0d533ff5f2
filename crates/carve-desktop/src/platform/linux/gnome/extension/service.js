// Tells Carve what no portal does. A connection asks one question, and each answer is a line of JSON.
//
// It is a socket in the user's runtime folder, which sandboxed apps cannot reach as they can the bus.
// It gives no pixels, and makes no input of its own: those take the person's consent, in a portal.

import Gio from "gi://Gio";
import GLib from "gi://GLib";

import { Keys } from "./keys.js";
import { pick, scene, windows } from "./scene.js";

/** Raise it, here and in `listener.rs`, with any change that Carve relies on. */
const VERSION = 2;

/** @typedef {(answer: unknown) => void} Tell */

export class Service {
  /**
   * @param {any} main
   * @param {any} keyboards
   */
  constructor(main, keyboards) {
    this.main = main;
    this.keyboards = keyboards;
    /** @type {Set<Tell>} */
    this.listeners = new Set();
    /** @type {Keys | undefined} */
    this.keys = undefined;
    /** @type {{text: string, field: unknown} | undefined} What the spare key stands for. */
    this.loan = undefined;
    this.stopping = new Gio.Cancellable();
    this.path = `${GLib.get_user_runtime_dir()}/carve-gnome-${GLib.getenv("WAYLAND_DISPLAY")}`;
    GLib.unlink(this.path);
    this.server = new Gio.SocketService();
    this.server.add_address(Gio.UnixSocketAddress.new(this.path), Gio.SocketType.STREAM, 0, null);
    this.server.connect("incoming", (/** @type {unknown} */ _, /** @type {any} */ connection) => {
      this.serve(connection).catch(console.error);
      return true;
    });
  }

  stop() {
    this.stopping.cancel();
    this.server.stop();
    this.server.close();
    GLib.unlink(this.path);
  }

  /** @param {any} connection */
  async serve(connection) {
    const lines = new Gio.DataInputStream({ base_stream: connection.input_stream });
    /** @type {Tell} */
    const tell = (answer) => {
      try {
        const line = new TextEncoder().encode(`${JSON.stringify(answer)}\n`);
        connection.socket.send_with_blocking(line, false, null);
      } catch {
        // The shell must never wait for a client that has gone or does not read.
      }
    };
    let undo;
    try {
      const question = await this.read(lines);
      undo = question && this.answer(JSON.parse(question), tell);
      // What the question began lasts until the client hangs up.
      if (undo) await this.read(lines);
    } finally {
      if (undo) undo();
      connection.close(null);
    }
  }

  /**
   * @param {any} lines
   * @returns {Promise<string | null>}
   */
  read(lines) {
    return new Promise((resolve) => {
      const finish = (/** @type {unknown} */ _, /** @type {unknown} */ result) => {
        try {
          resolve(lines.read_line_finish_utf8(result)[0]);
        } catch {
          resolve(null);
        }
      };
      lines.read_line_async(GLib.PRIORITY_DEFAULT, this.stopping, finish);
    });
  }

  /**
   * @param {[string, ...any[]]} question
   * @param {Tell} tell
   * @returns {(() => void) | void} What ends it, if it lasts.
   */
  answer([name, first, second], tell) {
    switch (name) {
      case "scene":
        return tell(scene(this.main, this.keyboards));
      case "pick":
        return tell(pick(first, second));
      case "is_bound": {
        const action = global.display.get_keybinding_action(first, second);
        // Our own bindings pass the key on.
        return tell(action !== 0 && !this.keys?.actions.includes(action));
      }
      case "raise": {
        const window = windows().find((it) => it.get_id() === first);
        if (window) this.main.activateWindow(window, global.display.get_current_time_roundtrip());
        return tell(Boolean(window));
      }
      case "watch": {
        const handler = global.stage.connect("after-paint", () => tell(0));
        tell(true);
        return () => global.stage.disconnect(handler);
      }
      case "listen":
        return this.listen(tell);
      case "lend":
        return this.lend(first, tell);
    }
  }

  /** @param {Tell} tell */
  listen(tell) {
    /** @param {string} news */
    const tellAll = (news) => this.listeners.forEach((it) => it(news));
    this.keys ??= new Keys(
      this.main,
      () => tellAll("escape"),
      () => tellAll(this.commit() ? "commit" : "knock"),
    );
    this.listeners.add(tell);
    tell({ version: VERSION, has_keys: this.keys.isWhole });
    return () => {
      this.listeners.delete(tell);
      if (this.listeners.size > 0) return;
      this.keys?.release();
      this.keys = undefined;
    };
  }

  /**
   * The portal drops characters that the layout lacks, so the next press of the spare key stands for them.
   * @param {string} text
   * @param {Tell} tell
   */
  lend(text, tell) {
    const loan = { text, field: this.main.inputMethod.currentFocus };
    this.loan = loan;
    tell(Boolean(loan.field));
    return () => {
      if (this.loan === loan) this.loan = undefined;
    };
  }

  commit() {
    const { loan } = this;
    this.loan = undefined;
    if (!loan?.field || loan.field !== this.main.inputMethod.currentFocus) return false;
    this.main.inputMethod.commit(loan.text);
    return true;
  }
}
