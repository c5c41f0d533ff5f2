//! Translation catalogues, read backwards: gettext's `.po` and Qt Linguist's `.ts`.

use std::collections::HashMap;

use carve_workspace::{Entry, Result, View};

use super::Control;
use super::label::{Label, as_shown, is_same};

/// What the source may say in place of the texts that are shown.
#[derive(Default)]
pub(super) struct Originals {
    /// The file that says so.
    pub catalogue: String,
    pub by_shown: HashMap<String, Vec<String>>,
}

/// An original and its translation.
type Message = (String, String);

pub(super) fn is_po(file_name: &str) -> bool {
    file_name.ends_with(".po") || file_name.ends_with(".pot")
}

/// Its extension is also TypeScript's.
pub(super) fn is_linguist(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(200)];
    start.starts_with('<') && (start.contains("<!DOCTYPE TS") || start.contains("<TS"))
}

/// From the catalogue that accounts for the most of the texts around the control.
pub(super) fn originals(control: &Control, view: &View, entries: &[Entry]) -> Result<Originals> {
    let own = [control.name, control.description].into_iter();
    let around = [control.before, control.after, control.above]
        .into_iter()
        .flatten();
    let texts = Vec::from_iter(
        own.chain(around.map(String::as_str))
            .filter(|it| !it.trim().is_empty()),
    );
    let Some(first) = texts.first().and_then(|it| Label::new(it)) else {
        return Ok(Originals::default());
    };
    let files = entries
        .iter()
        .filter(|it| is_po(it.path.name()) || it.path.name().ends_with(".ts"));
    let found = view.read_each(files, |path, source| {
        let text = source.text();
        // Every catalogue holds the original, so only those that hold it as a translation are parsed.
        let translates = |[original, translation]: [&str; 2]| {
            first.spellings(text).any(|it| {
                let before = &text[..it.range.start];
                before
                    .rfind(original)
                    .is_some_and(|at| before[at..].contains(translation))
            })
        };
        let messages = match is_po(path.name()) {
            true => translates(["msgid", "msgstr"]).then(|| po(text))?,
            false => (is_linguist(text) && translates(["<source", "<translation"]))
                .then(|| linguist(text))??,
        };
        Some(Originals {
            catalogue: path.to_string(),
            by_shown: look_up(&texts, messages),
        })
    })?;
    Ok(found
        .into_iter()
        .rev()
        .max_by_key(|it| it.by_shown.len())
        .unwrap_or_default())
}

fn look_up(texts: &[&str], messages: Vec<Message>) -> HashMap<String, Vec<String>> {
    let mut by_shown: HashMap<_, Vec<_>> = HashMap::new();
    for (original, translation) in messages {
        let (original, translation) = (as_shown(&original), as_shown(&translation));
        for &text in texts
            .iter()
            .filter(|it| is_same(it, &translation) && !is_same(it, &original))
        {
            let known = by_shown.entry(text.to_owned()).or_default();
            if !known.contains(&original) {
                known.push(original.clone());
            }
        }
    }
    by_shown
}

/// A catalogue in the midst of being edited still gives what it can.
fn po(text: &str) -> Vec<Message> {
    let (mut messages, mut original, mut keyword) = (Vec::<Message>::new(), String::new(), "");
    for line in text
        .lines()
        .map(str::trim)
        .filter(|it| !it.starts_with('#'))
    {
        let Some(quote) = line.find('"') else {
            continue;
        };
        // Its strings are C's, and JSON has the escapes that a label uses.
        let string: String = serde_json::from_str(&line[quote..]).unwrap_or_default();
        if quote > 0 {
            keyword = line[..quote].trim_end();
            match keyword {
                "msgid" => original.clear(),
                _ if keyword.starts_with("msgstr") => {
                    messages.push((original.clone(), String::new()))
                }
                _ => {}
            }
        }
        match messages.last_mut() {
            _ if keyword == "msgid" => original += &string,
            Some((_, translation)) if keyword.starts_with("msgstr") => *translation += &string,
            _ => {}
        }
    }
    messages
}

fn linguist(text: &str) -> Option<Vec<Message>> {
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    let document = roxmltree::Document::parse_with_options(text, options).ok()?;
    let message = |node: roxmltree::Node| {
        let part = |name| {
            Some(
                node.children()
                    .find(|it| it.has_tag_name(name))?
                    .text()?
                    .to_owned(),
            )
        };
        Some((part("source")?, part("translation")?))
    };
    Some(
        document
            .descendants()
            .filter(|it| it.has_tag_name("message"))
            .filter_map(message)
            .collect(),
    )
}
