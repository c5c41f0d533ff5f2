// The server's routes, and the shapes of their replies.

/**
 * @typedef {object} Change
 * @property {"change"} kind
 * @property {number} id
 * @property {string} time
 * @property {string} description
 * @property {string[]} files
 * @property {string | null} model
 * @property {string | null} prompt
 * @property {string | null} notes
 * @property {string | null} checkpoint
 * @property {boolean} is_undone
 *
 * @typedef {object} Input
 * @property {"input"} kind
 * @property {number} id
 * @property {string} time
 * @property {string} tool
 * @property {Record<string, unknown>} arguments
 * @property {string | null} title
 * @property {string | null} target
 * @property {[number, number, number, number] | null} mark
 * @property {string} outcome
 * @property {string | null} error
 * @property {string | null} crashed
 * @property {boolean} has_picture
 *
 * @typedef {Change | Input} Row
 *
 * @typedef {object} Pulse
 * @property {string} workspace
 * @property {string} revision
 * @property {boolean} is_read_only
 * @property {boolean} is_stopped
 * @property {boolean} has_private_desktop
 *
 * @typedef {object} Replies
 * @property {Pulse} pulse
 * @property {{total: number, rows: Row[]}} timeline
 * @property {{diff: string}} diff
 * @property {{descriptions: string[]}} travel
 * @property {string} stop
 * @property {string} resume
 */

export class Unauthorized extends Error {
  message = "That is not this server's token.";
}

/** @param {string} token */
export function keepToken(token) {
  sessionStorage.setItem("token", token.trim());
}

/** Takes the token out of the address, where history and a shared screen would keep it. */
export function takeTokenFromAddress() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    keepToken(token);
    history.replaceState(null, "", location.pathname);
  }
}

/** @param {string} route @param {object} request */
async function post(route, request) {
  const token = sessionStorage.getItem("token");
  // No header can carry it, and the failure would look like a server that is down.
  if (token && /[^ -~]/.test(token)) throw new Unauthorized();
  const response = await fetch(`/review/api/${route}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(request),
  });
  if (response.ok) return response;
  const { error } = await response.json();
  throw response.status === 401 ? new Unauthorized() : new Error(error);
}

/**
 * @template {keyof Replies} Route
 * @param {Route} route
 * @returns {Promise<Replies[Route]>}
 */
export async function ask(route, request = {}) {
  return (await post(route, request)).json();
}

/** @param {"picture" | "screen"} route */
export async function askForPicture(route, request = {}) {
  return (await post(route, request)).blob();
}
