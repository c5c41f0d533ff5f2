// What an entry is called, in the timeline and above its details.

import { count } from "./dom.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {{tone: string, sign: string, title: string, subtitle: string, badge?: string}} Caption */

/** @type {Record<string, string>} */
const BADGES = { dry_run: "Dry run", begun: "Unfinished" };

/** The errors by which a safety rule or a setting says no. The rest are failures. */
const RULES = new Set([
  "forbidden",
  "out_of_target_window",
  "destructive_action_gated",
  "rate_limited",
  "kill_switch_activated",
  "kill_switch_unavailable",
]);

/** @type {Record<string, string>} */
const VERBS = { type: "Type in", keypress: "Press", set_value: "Set", focus_window: "Focus" };

/** @param {Row} row */
export const keyOf = (row) => `${row.kind}-${row.id}`;

/** @param {string} text */
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {Row} row @returns {Caption} */
export function caption(row) {
  if (row.kind === "input") {
    const tool = row.tool.replace("desktop_", "");
    const verb = VERBS[tool] ?? sentence(tool);
    // A target starts with its ID, which means nothing to a person.
    const object = row.arguments["key"] ?? row.arguments["app"] ?? row.target?.replace(/^(?!window )\S+ /, "") ?? "";
    const title = `${verb} ${String(object).replace(/^\w+/, (role) => role.replace("_", " "))}`;
    const subtitle = row.title ?? "";
    if (row.error) return { tone: "refusal", sign: "✕", title, subtitle, badge: RULES.has(row.outcome) ? "Refused" : "Failed" };
    if (row.crashed) return { tone: "refusal", sign: "!", title, subtitle, badge: "App crashed" };
    return { tone: "input", sign: "↖", title, subtitle, badge: BADGES[row.outcome] };
  }
  const badge = row.is_undone ? "Undone" : undefined;
  const title = sentence(row.description);
  if (row.checkpoint !== null) return { tone: "checkpoint", sign: "⚑", title, subtitle: "", badge };
  const files = row.files.length === 1 ? row.files[0] : count(row.files.length, "file");
  return { tone: row.is_undone ? "undone" : "edit", sign: "±", title, subtitle: row.prompt ?? files, badge };
}

/** The time alone if it was today. @param {Row} row */
export function shortTime(row) {
  const time = new Date(row.time);
  return time.toDateString() === new Date().toDateString()
    ? time.toLocaleTimeString([], { hourCycle: "h23" })
    : time.toLocaleDateString([], { month: "short", day: "numeric" });
}
