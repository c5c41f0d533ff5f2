//! Weighing the places in one file that spell a control's ID, name or tooltip.

use std::ops::Range;

use carve_syntax::{Document, Node, Role};
use carve_workspace::WorkspacePath;

use super::Maker;
use super::clues::{Clue, Clues, Kind};
use super::label::Fit;
use super::standing::standing;

/// The most places weighed for one clue in one file. More is data.
const MOST_PLACES: usize = 200;
/// Within so many lines, two of a control's own clues are about the same control.
const TOGETHER: usize = 8;
/// At so many lines away, a neighbour counts half.
const HALF_WAY: f64 = 25.0;
/// How far back the code that leads up to a label is read, in bytes.
const LEAD: usize = 400;

/// Code that only reads a label, or names a control that is made elsewhere.
const MENTIONS: &[&str] = &[
    "==",
    "!=",
    "case ",
    "cmp",
    "equals",
    "assert",
    "print",
    "log(",
    "log.",
    "logger.",
    "debug",
    "warn",
    "<addaction",
    "<tabstop",
    "<sender",
    "<receiver",
    "<cstring",
    "<zorder",
    "getelementby",
    "queryselector",
    "findchild",
    "get_object",
    " for=",
    "htmlfor=",
];

struct Place<'c> {
    clue: &'c Clue,
    range: Range<usize>,
    line: usize,
    worth: f64,
}

pub(super) fn makers(clues: &Clues, path: &WorkspacePath, document: &Document) -> Vec<Maker> {
    let (text, (factor, standing)) = (document.text(), standing(path));
    let line_of = |range: &Range<usize>| document.point(range.start).row + 1;
    let mut places = Vec::new();
    for clue in &clues.own {
        let worthy = clue
            .label
            .spellings(text)
            .filter(|it| clue.worth(it.fit) > 0.0);
        places.extend(worthy.take(MOST_PLACES).map(|it| Place {
            clue,
            line: line_of(&it.range),
            worth: clue.worth(it.fit),
            range: it.range,
        }));
    }
    places.retain(|it| !document.language().has_nodes() || document.has_code_on(it.line));
    let neighbours = Vec::from_iter(clues.neighbours.iter().map(|neighbour| {
        let spellings = neighbour.labels.iter().flat_map(|it| it.spellings(text));
        let lines = spellings
            .filter(|it| it.fit >= Fit::Whole)
            .map(|it| line_of(&it.range));
        (neighbour, Vec::from_iter(lines.take(MOST_PLACES)))
    }));

    let weigh = |place: &Place| {
        let (mut score, mut why) = (place.worth, vec![place.clue.why()]);
        for &kind in place.clue.kind.allies() {
            let near = places.iter().filter(|it| it.clue.kind == kind);
            let support = near.filter_map(|other| match other.line.abs_diff(place.line) {
                0 => Some((other.worth / 1.5, other.clue)),
                1..=TOGETHER => Some((other.worth / 3.0, other.clue)),
                _ => None,
            });
            if let Some((worth, clue)) = support.max_by(|a, b| a.0.total_cmp(&b.0)) {
                score += worth;
                why.push(clue.why());
            }
        }
        let mut beside = Vec::new();
        for (neighbour, lines) in &neighbours {
            if let Some(distance) = lines.iter().map(|it| it.abs_diff(place.line)).min() {
                let nearness = HALF_WAY / (HALF_WAY + distance as f64);
                score += neighbour.weight * (0.2 + 0.8 * nearness);
                let name = neighbour.labels.first().map(|it| brief(it.shown()));
                beside.extend(name.filter(|it| nearness > 0.3 && !beside.contains(it)));
            }
        }
        if !beside.is_empty() {
            why.push(format!(
                "near {}",
                beside[..beside.len().min(2)].join(" and ")
            ));
        }
        let (lead, line) = lead_up_to(text, place.range.start);
        if clues.role_words.iter().any(|it| lead.contains(it)) {
            score += 8.0;
        }
        if is_for_display(&text[..place.range.start]) {
            score += 8.0;
        }
        // A tooltip or a dialog's title often repeats a label.
        let is_echo = [
            "tooltip",
            "tool_tip",
            "statustip",
            "windowtitle",
            "set_title",
        ]
        .iter()
        .any(|it| lead.contains(it));
        if is_echo && place.clue.kind == Kind::Name && !clues.role_words.contains(&"title") {
            score -= 6.0;
        }
        if MENTIONS.iter().any(|it| line.contains(it)) {
            score *= 0.6;
            why.push("only mentioned".to_owned());
        }
        why.extend(standing.map(str::to_owned));
        Maker {
            node_id: node_id(path, document, place),
            line: place.line,
            why: why.join(", "),
            text: document.excerpt(place.range.start),
            score: score * factor,
        }
    };
    places.iter().map(weigh).collect()
}

fn brief(name: &str) -> String {
    match name.char_indices().nth(30) {
        Some((end, _)) => format!("{:?}", format!("{}…", &name[..end])),
        None => format!("{name:?}"),
    }
}

/// Whether what follows `before` is markup's text or is marked for translation, unlike a table's key.
fn is_for_display(before: &str) -> bool {
    let Some(call) = before.strip_suffix(['"', '\'', '`']) else {
        return before.trim_end().ends_with('>');
    };
    let callee = call.trim_end().strip_suffix('(').unwrap_or_default();
    let name = callee
        .rsplit(|it: char| !it.is_alphanumeric() && it != '_')
        .next();
    matches!(
        name,
        Some("_" | "N_" | "tr" | "qsTr" | "gettext" | "i18n" | "t")
    )
}

/// In lower case: what says which kind of thing the label at `offset` is for, and the end of that
/// which is on its own line. In a `.ui` file it starts at the tag of the widget.
fn lead_up_to(text: &str, offset: usize) -> (String, String) {
    let before = text[text.floor_char_boundary(offset.saturating_sub(LEAD))..offset].to_lowercase();
    let line_start = before.rfind('\n').map_or(0, |it| it + 1);
    let line = &before[line_start..];
    let start = if ["<property", "<string", "<attribute"]
        .iter()
        .any(|it| line.contains(it))
    {
        let tags = [
            "<object ", "<widget ", "<action ", "<item", "<submenu", "<column",
        ];
        tags.iter().filter_map(|it| before.rfind(it)).max()
    } else if line.contains(['(', '=', '<']) && !line.trim_start().starts_with(['_', '"', '\'']) {
        None
    } else {
        // The call or the tag began on the line above.
        before[..line_start].trim_end().rfind('\n').or(Some(0))
    };
    (
        before[start.unwrap_or(line_start)..].to_owned(),
        line.to_owned(),
    )
}

/// An element of markup, or else the innermost named node, or else the statement.
fn node_id(path: &WorkspacePath, document: &Document, place: &Place) -> String {
    if !document.language().has_nodes() {
        return path.to_string();
    }
    let inner = document.node_around(place.range.clone());
    let is_maker = |node: &Node| node.name().is_some() || node.role() == Role::Key;
    match inner
        .ancestors()
        .take_while(|it| it.role() != Role::File)
        .find(is_maker)
    {
        Some(node) => node.id(),
        None => format!("{path}:{}", place.line),
    }
}
