// One entry in full: a change with its diff, or input with its picture.

import { ask, askForPicture } from "./api.js";
import { confirm } from "./dialog.js";
import { showDiff } from "./diff.js";
import { byId, count, fill, make, picture, problem } from "./dom.js";
import { caption } from "./rows.js";

/** @typedef {import("./api.js").Change} Change */
/** @typedef {import("./api.js").Input} Input */

/** The most changes named in a question. */
const NAMED = 8;

const pane = byId("detail");
let shown = "";

/** @param {import("./api.js").Row | undefined} row */
export function showDetail(row) {
  const wanted = JSON.stringify(row ?? null);
  if (wanted === shown) return;
  shown = wanted;
  if (!row) {
    const hint = "Edits and desktop input appear here as an agent makes them.";
    return fill(pane, make("div", { className: "empty" }, make("h2", {}, "Nothing yet"), make("p", {}, hint)));
  }
  const { tone, title, badge } = caption(row);
  const time = new Date(row.time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
  const body = make("div", { className: "body" });
  const hadFocus = pane.contains(document.activeElement);
  fill(
    pane,
    make(
      "header",
      { className: tone },
      make("h2", {}, title),
      make("p", {}, time, badge && make("span", { className: "badge" }, badge)),
      row.kind === "change" && travelButton(row),
    ),
    row.kind === "input" && row.error && problem(row.error),
    facts(row),
    body,
  );
  pane.scrollTop = 0;
  if (hadFocus) (pane.querySelector("button") ?? pane).focus();
  (row.kind === "change" ? diffOf(row) : sceneOf(row)).then(
    (parts) => body.replaceChildren(...parts),
    (error) => fill(body, problem(error)),
  );
}

/** @param {Change | Input} row */
function facts(row) {
  const { window: _, element: __, ...rest } = row.kind === "input" ? row.arguments : {};
  /** @type {Record<string, unknown>} */
  const all =
    row.kind === "change"
      ? { prompt: row.prompt, notes: row.notes, model: row.model }
      : { window: row.title, ...rest, code: row.error && row.outcome, crashed: row.crashed };
  const given = Object.entries(all).filter(([, value]) => value !== null && value !== "");
  return make("dl", {}, ...given.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, String(value))]));
}

/** @param {Change} change */
async function diffOf({ id }) {
  return showDiff((await ask("diff", { id })).diff);
}

/** @param {Input} input */
async function sceneOf({ id, has_picture, mark, title }) {
  if (!has_picture) return [];
  const image = await picture(await askForPicture("picture", { id }), `The window ${title}`);
  const frame = make("div", { className: "scene" }, image);
  if (mark) {
    const sides = [image.naturalWidth, image.naturalHeight];
    const [left, top, width, height] = mark.map((it, at) => `${(100 * it) / sides[at % 2]}%`);
    const target = make("div", { className: "target", role: "img", ariaLabel: "The target" });
    Object.assign(target.style, { left, top, width, height });
    frame.append(target);
  }
  return [make("figure", {}, frame, make("figcaption", {}, "The window when the request came"))];
}

/** @param {Change} change */
function travelButton({ id, is_undone, checkpoint }) {
  const [verb, direction] = is_undone ? ["Redo", "forward"] : ["Undo", "back"];
  const request = { change: id, direction };
  const travel = async () => {
    const { descriptions } = await ask("travel", request);
    const named = descriptions.slice(0, NAMED).map((it) => make("li", {}, it));
    const rest = descriptions.length - named.length;
    await confirm({
      title: `${verb} ${count(descriptions.length, "change")}?`,
      verb,
      body: [
        make("ol", {}, ...named),
        rest > 0 && make("p", {}, `And ${rest} more.`),
        make("p", {}, "Your own edits to other lines are kept. Desktop input cannot be taken back."),
      ],
      act: () => ask("travel", { ...request, count: descriptions.length }),
    });
  };
  const explain = (/** @type {unknown} */ error) => {
    pane.querySelector(":scope > .problem")?.remove();
    pane.firstElementChild?.after(Object.assign(problem(error), { role: "alert" }));
  };
  const undo = checkpoint === null ? "Undo from here on" : "Undo back to here";
  const label = is_undone ? "Redo up to here" : undo;
  return make("button", { type: "button", className: "travel", onclick: () => travel().catch(explain) }, label);
}
