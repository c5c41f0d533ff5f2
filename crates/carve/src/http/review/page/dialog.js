// A question that must be answered before anything else.

import { fill, make, problem } from "./dom.js";

/**
 * Stays open, and says why, for as long as `act` fails.
 * @param {{title: string, verb: string, body: import("./dom.js").Child[], act: () => Promise<unknown>}} question
 * @returns {Promise<void>}
 */
export function confirm({ title, verb, body, act }) {
  const failure = make("div", { role: "alert" });
  const submit = make("button", { className: "primary" }, verb);
  const cancel = make("button", { type: "button" }, "Cancel");
  const form = make("form", {}, make("h2", {}, title), ...body, failure, make("footer", {}, cancel, submit));
  const dialog = make("dialog", { ariaLabel: title }, form);
  cancel.addEventListener("click", () => dialog.close());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    act()
      .then(() => dialog.close(), (error) => fill(failure, problem(error)))
      .finally(() => (form.ariaBusy = null));
  });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.remove())));
}

/** @param {{title: string, verb: string, label: string, act: (secret: string) => Promise<unknown>}} question */
export function askForSecret({ title, verb, label, act }) {
  const field = make("input", { type: "password", required: true });
  field.autocomplete = "off";
  return confirm({ title, verb, body: [make("label", {}, label, field)], act: () => act(field.value) });
}
