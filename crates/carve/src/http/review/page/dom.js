// The one way that anything reaches the page: as elements and text, never as markup.

/** @typedef {Node | string | null | undefined | false} Child */

// These would hide text, or show it in another order than a compiler reads it.
const DECEPTIVE = /(?![\t\n\r])[\p{Cc}\u200b\u202a-\u202e\u2066-\u2069]/gu;

/** @param {string} character */
const spelled = (character) =>
  `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`;

/** @param {Child[]} children */
const nodes = (children) =>
  children.flatMap((it) => (it ? [typeof it === "string" ? it.replace(DECEPTIVE, spelled) : it] : []));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...nodes(children));
  return element;
}

/** @param {HTMLElement} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...nodes(children));
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {number} number @param {string} one */
export function count(number, one, many = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

/** @param {unknown} error */
export function problem(error) {
  return make("p", { className: "problem" }, error instanceof Error ? error.message : String(error));
}

/** Decoded already, so that it can take another's place without a flicker.
 * @param {Blob} png @param {string} alt */
export async function picture(png, alt) {
  const image = make("img", { src: URL.createObjectURL(png), alt });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}
