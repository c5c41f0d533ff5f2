// A unified diff as tables, with the part of each line that changed picked out.

import { make } from "./dom.js";

/** @typedef {{sign: string, text: string, before?: number, after?: number, changed?: [number, number]}} Line */
/** @typedef {{name: string, lines: Line[]}} File */

const MOST_LINES = 4000;
const PROSE = /\.(md|txt|rst)$|^[^.]*$/i;
// A colouring by eye, for any language. It sees one line at a time.
const TOKEN = new RegExp(
  [
    /(?<comment>(?<=^|\s)(?:#(?= |$)|\/\/|\/\*).*)/,
    /(?<string>"(?:\\.|[^"\\])*"|(?<![&<])'(?:\\.|[^'\\])*'|`[^`]*`)/,
    /(?<number>\b\d[\d_.]*\b)/,
    /(?<keyword>\b(?:and|as|async|await|break|case|catch|class|const|continue|def|elif|else|enum|except|export|false|False|fn|for|from|func|function|if|impl|import|in|interface|let|match|new|nil|None|not|null|or|private|pub|public|raise|return|static|struct|throw|true|True|try|use|var|while|with|yield)\b)/,
  ]
    .map((it) => it.source)
    .join("|"),
  "g",
);

/** @param {string} diff @returns {File[]} */
function parse(diff) {
  /** @type {File[]} */
  const files = [];
  // A hunk's header says how long it is, so that a removed `-- x` is not taken for a file's name.
  let [before, after, oldLeft, newLeft] = [0, 0, 0, 0];
  for (const line of diff.replace(/\n$/, "").split("\n")) {
    const [sign, text, file] = [line.charAt(0), line.slice(1), files.at(-1)];
    const hunk = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(line);
    if (file && oldLeft + newLeft > 0 && /[-+ ]/.test(sign)) {
      const [isOld, isNew] = [sign !== "+", sign !== "-"];
      file.lines.push({ sign, text, before: isOld ? before++ : undefined, after: isNew ? after++ : undefined });
      [oldLeft, newLeft] = [oldLeft - Number(isOld), newLeft - Number(isNew)];
    } else if (file && hunk) {
      [before, oldLeft, after, newLeft] = hunk.slice(1).map((it) => Number(it ?? 1));
      if (file.lines.length > 0) file.lines.push({ sign: "@", text: "⋯" });
    } else if (file && /[\\…]/.test(sign)) {
      file.lines.push({ sign: "@", text: text.trim() });
    } else if (line.startsWith("--- ")) {
      files.push({ name: line.slice("--- a/".length), lines: [] });
    } else if (file && line.startsWith("+++ ")) {
      if (line !== "+++ /dev/null") file.name = line.slice("+++ b/".length);
    } else if (line) {
      files.push({ name: line, lines: [] });
    }
  }
  return files;
}

/** Where as many lines were added as removed, marks what differs in each pair. @param {Line[]} lines */
function pair(lines) {
  const signs = lines.map((it) => it.sign).join("");
  for (const { index, 1: removed, 2: added } of signs.matchAll(/(?<!-)(-+)(\++)/g)) {
    for (let at = index; removed.length === added.length && at < index + removed.length; at++) {
      const both = [lines[at], lines[at + removed.length]];
      const [old, now] = both.map((it) => it.text.match(/[\p{L}\p{N}_]+|./gsu) ?? []);
      const most = Math.min(old.length, now.length);
      let [head, tail] = [0, 0];
      while (head < most && old[head] === now[head]) head++;
      while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
      const [from, kept] = [old.slice(0, head), old.slice(old.length - tail)].map((it) => it.join("").length);
      for (const line of both) line.changed = [from, line.text.length - kept];
    }
  }
}

/** @param {Line} line @param {boolean} isCode */
function colour({ text, changed: [from, to] = [0, 0] }, isCode) {
  const tokens = isCode && text.length < 1000 ? [...text.matchAll(TOKEN)] : [];
  const edges = tokens.flatMap((it) => [it.index, it.index + it[0].length]);
  const cuts = [...new Set([0, from, to, ...edges, text.length])].toSorted((a, b) => a - b);
  return cuts.slice(0, -1).map((start, at) => {
    const token = tokens.find((it) => it.index <= start && start < it.index + it[0].length);
    const className = Object.entries(token?.groups ?? {}).find(([, match]) => match)?.[0] ?? "";
    return make(from <= start && start < to ? "mark" : "span", { className }, text.slice(start, cuts[at + 1]));
  });
}

/** @param {Line} line @param {boolean} isCode */
function tableRow(line, isCode) {
  const className = { "+": "added", "-": "removed", "@": "gap" }[line.sign] ?? "";
  const margin = [line.before, line.after, line.sign.replace("@", "")];
  return make(
    "tr",
    { className },
    ...margin.map((it) => make("td", {}, String(it ?? ""))),
    make("td", {}, ...colour(line, isCode && line.sign !== "@")),
  );
}

/** @param {string} diff */
export function showDiff(diff) {
  let room = MOST_LINES;
  return parse(diff).map(({ name, lines }) => {
    const tally = (/** @type {string} */ sign) => lines.filter((it) => it.sign === sign).length;
    const [added, removed, shown] = [tally("+"), tally("-"), lines.slice(0, room)];
    room -= shown.length;
    pair(shown);
    if (shown.length < lines.length) shown.push({ sign: "@", text: `${lines.length - shown.length} more lines` });
    return make(
      "section",
      { className: "file" },
      make(
        "h3",
        {},
        make("span", {}, name),
        added > 0 && make("ins", {}, `+${added}`),
        removed > 0 && make("del", {}, `−${removed}`),
      ),
      shown.length > 0 && make("table", {}, ...shown.map((it) => tableRow(it, !PROSE.test(name)))),
    );
  });
}
