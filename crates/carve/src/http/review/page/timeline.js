// The list of entries. Only those near the view are fetched and drawn, however many there are.

import { ask } from "./api.js";
import { byId, count, fill, make } from "./dom.js";
import { caption, keyOf, shortTime } from "./rows.js";

/** @typedef {import("./api.js").Row} Row */

/** In pixels, as in the style sheet. */
const HEIGHT = 56;
/** Rows kept on either side of the view. */
const SPARE = 60;

export class Timeline {
  #list = byId("timeline");
  #show = "all";
  #total = 0;
  /** The place of the first of `#rows`. */
  #offset = 0;
  /** @type {Row[]} */
  #rows = [];
  /** At 0 the selection follows whatever is newest. */
  #selected = 0;
  /** Fetches take turns, so that an old reply cannot replace a newer one. */
  #turn = Promise.resolve();
  #onSelect;

  /** @param {(row: Row | undefined) => void} onSelect */
  constructor(onSelect) {
    this.#onSelect = onSelect;
    this.#list.addEventListener("scroll", () => this.#cover());
    addEventListener("resize", () => this.#cover());
    this.#list.addEventListener("keydown", (event) => this.#press(event));
    byId("filter").addEventListener("change", (event) => {
      this.#show = /** @type {HTMLInputElement} */ (event.target).value;
      this.#selected = this.#list.scrollTop = 0;
      this.refresh().catch(reportError);
    });
  }

  /** Fetches the rows in view again, if by its turn that is still `needed`. */
  refresh(needed = () => true) {
    const fetched = this.#turn.then(() => (needed() ? this.#fetch() : undefined));
    this.#turn = fetched.catch(() => {});
    return fetched;
  }

  get #view() {
    const first = Math.floor(this.#list.scrollTop / HEIGHT);
    return { first, length: Math.ceil(this.#list.clientHeight / HEIGHT) + 1 };
  }

  #cover() {
    const isBare = () => {
      const { first, length } = this.#view;
      return first < this.#offset || Math.min(first + length, this.#total) > this.#offset + this.#rows.length;
    };
    this.refresh(isBare).catch(reportError);
  }

  async #fetch() {
    const { first, length } = this.#view;
    const offset = Math.max(0, first - SPARE);
    const { total, rows } = await ask("timeline", { show: this.#show, offset, limit: length + 2 * SPARE });
    // New entries push the others down. What the person is reading stays where it is.
    const was = this.#rows[this.#selected - this.#offset];
    const now = was ? rows.findIndex((row) => keyOf(row) === keyOf(was)) : -1;
    const shift = now >= 0 ? offset + now - this.#selected : total - this.#total;
    const isFollowing = this.#selected === 0;
    if (!isFollowing) this.#selected = Math.max(0, Math.min(this.#selected + shift, total - 1));
    [this.#total, this.#offset, this.#rows] = [total, offset, rows];
    this.#draw();
    if (this.#list.scrollTop > 0) this.#list.scrollTop += shift * HEIGHT;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const page = Math.max(1, this.#view.length - 2);
    /** @type {Record<string, number>} */
    const steps = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity };
    const step = steps[event.key];
    if (step && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      this.#select(Math.max(0, Math.min(this.#selected + step, this.#total - 1)));
    }
  }

  /** @param {number} index */
  #select(index) {
    const [list, top] = [this.#list, index * HEIGHT];
    this.#selected = index;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + HEIGHT - list.clientHeight));
    this.#draw();
    this.#list.dispatchEvent(new Event("choose"));
  }

  #draw() {
    const rows = byId("rows");
    rows.style.height = `${this.#total * HEIGHT}px`;
    rows.style.paddingTop = `${this.#offset * HEIGHT}px`;
    fill(rows, ...this.#rows.map((row, at) => this.#option(row, this.#offset + at)));
    fill(byId("total"), count(this.#total, "entry", "entries"));
    const row = this.#rows[this.#selected - this.#offset];
    this.#list.setAttribute("aria-activedescendant", row ? keyOf(row) : "");
    if (row || this.#total === 0) this.#onSelect(row);
  }

  /** @param {Row} row @param {number} index */
  #option(row, index) {
    const { tone, sign, title, subtitle, badge } = caption(row);
    const properties = {
      id: keyOf(row),
      className: tone,
      role: "option",
      ariaSelected: String(index === this.#selected),
      ariaPosInSet: String(index + 1),
      ariaSetSize: String(this.#total),
      // Not on click, which is lost if the rows are redrawn while the button is down.
      onmousedown: (/** @type {Event} */ event) => {
        event.preventDefault();
        this.#list.focus();
        this.#select(index);
      },
    };
    return make(
      "div",
      properties,
      make("span", { className: "sign", ariaHidden: "true" }, sign),
      make("span", { className: "title" }, title),
      make("time", { dateTime: row.time }, shortTime(row)),
      make("span", { className: "subtitle" }, subtitle.slice(0, 200)),
      badge && make("span", { className: "badge" }, badge),
    );
  }
}
