// Keeps the page in step with the server, and works the kill switch.

import { Unauthorized, ask, keepToken, takeTokenFromAddress } from "./api.js";
import { showDetail } from "./detail.js";
import { askForSecret } from "./dialog.js";
import { byId, fill } from "./dom.js";
import { offerLiveView } from "./live.js";
import { Timeline } from "./timeline.js";

const BETWEEN_PULSES_MS = 500;

const timeline = new Timeline(showDetail);
const [connection, killSwitch] = [byId("connection"), byId("switch")];
/** @type {import("./api.js").Pulse | undefined} */
let last;

/** @param {"live" | "lost"} state @param {string} text */
function showConnection(state, text) {
  connection.className = state;
  // A screen reader would repeat it each time that it is set.
  if (connection.textContent !== text) fill(connection, text);
}

async function beat() {
  const pulse = await ask("pulse");
  if (pulse.revision !== last?.revision) await timeline.refresh();
  if (JSON.stringify(pulse) !== JSON.stringify(last)) {
    const name = pulse.workspace.split(/[\\/]/).findLast(Boolean) ?? pulse.workspace;
    fill(Object.assign(byId("workspace"), { title: pulse.workspace }), name);
    document.title = `${pulse.is_stopped ? "Stopped · " : ""}${name} · Carve`;
    document.body.classList.toggle("read-only", pulse.is_read_only);
    byId("stopped").hidden = !pulse.is_stopped;
    killSwitch.className = pulse.is_stopped ? "primary" : "danger";
    fill(killSwitch, pulse.is_stopped ? "Resume desktop input" : "Stop desktop input");
    offerLiveView(pulse.has_private_desktop);
  }
  last = pulse;
  showConnection("live", "Live");
}

/** @param {unknown} error */
async function recover(error) {
  last = undefined;
  const isOffline = error instanceof TypeError;
  showConnection("lost", error instanceof Error && !isOffline ? error.message : "The server does not answer");
  if (error instanceof Unauthorized) {
    showConnection("lost", "Needs a token");
    await askForSecret({
      title: "This server needs its token",
      verb: "Open",
      label: "The token that it printed, or the value of CARVE_TOKEN",
      act: async (token) => {
        keepToken(token);
        await ask("pulse");
      },
    });
  }
}

killSwitch.addEventListener("click", () => {
  if (!last?.is_stopped) return void ask("stop").catch((error) => alert(`Input was not stopped: ${error}`));
  void askForSecret({
    title: "Let agents use the mouse and keyboard again?",
    verb: "Resume",
    label: "The secret that this server printed on its terminal",
    act: (secret) => ask("resume", { secret }),
  });
});

// The address of a restarted server differs only in its token, so the browser would not load it.
addEventListener("hashchange", () => location.reload());
takeTokenFromAddress();
for (;;) {
  if (!document.hidden) await beat().catch(recover);
  await new Promise((resolve) => setTimeout(resolve, BETWEEN_PULSES_MS));
}
