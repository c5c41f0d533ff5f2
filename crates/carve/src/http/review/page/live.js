// The private desktop as it is now. It is only a view: nothing here sends input.

import { askForPicture } from "./api.js";
import { byId, fill, picture, problem } from "./dom.js";

const BETWEEN_FRAMES_MS = 200;

const [button, pane] = [byId("watch"), byId("live")];
let isFilming = false;

async function film() {
  isFilming = true;
  while (!pane.hidden) {
    if (!document.hidden) {
      const frame = askForPicture("screen").then((png) => picture(png, "The private desktop, live"));
      fill(pane, await frame.catch(problem));
    }
    await new Promise((resolve) => setTimeout(resolve, BETWEEN_FRAMES_MS));
  }
  isFilming = false;
}

/** @param {boolean} isWanted */
function watch(isWanted) {
  button.ariaPressed = String(isWanted);
  [pane.hidden, byId("detail").hidden] = [!isWanted, isWanted];
  if (isWanted && !isFilming) void film();
}

/** @param {boolean} exists */
export function offerLiveView(exists) {
  button.hidden = !exists;
  if (!exists) watch(false);
}

button.addEventListener("click", () => watch(button.ariaPressed !== "true"));
byId("timeline").addEventListener("choose", () => watch(false));
