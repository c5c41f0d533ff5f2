//! The ways in which source spells a text that is shown.
//!
//! "Save As…" may be `_("Save _As...")`, `tr("Save &As")` or `<string>Save &amp;As</string>`.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

/// A longer text is content, and its start is enough.
const LONGEST: usize = 120;
/// What may end a label without being part of it.
const TRAILERS: [char; 7] = ['.', '…', ':', '：', '*', ' ', '\u{a0}'];
const QUOTES: [char; 3] = ['"', '\'', '`'];
const MNEMONIC: &str = "(?:_|&amp;|&)?";
/// Also the gap between two strings that are joined.
const SPACE: &str = r#"(?:\s|\\n|&nbsp;|["']\s*\+?\s*["'])+"#;

pub(super) struct Label {
    shown: String,
    pattern: Regex,
}

/// A place where a label is spelled.
pub(super) struct Spelling {
    pub range: Range<usize>,
    pub fit: Fit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// Among other words.
    Loose,
    /// Beside a placeholder, as in `f"Total: {n}"`.
    Format,
    /// A whole string or run of markup text, in another case.
    OtherCase,
    /// The same, but for an ellipsis or a colon.
    Whole,
    Exact,
}

impl Label {
    /// `None` if there is nothing to look for.
    pub fn new(shown: &str) -> Option<Self> {
        let shown = without_shortcut(shown).trim();
        let core = bare(shown);
        let mut pattern = String::new();
        for word in core[..core.floor_char_boundary(LONGEST)].split_whitespace() {
            pattern += if pattern.is_empty() { "" } else { SPACE };
            pattern.extend(word.chars().map(spellings));
        }
        if pattern.is_empty() {
            return None;
        }
        Some(Self {
            shown: shown.to_owned(),
            pattern: RegexBuilder::new(&pattern)
                .case_insensitive(true)
                .build()
                .ok()?,
        })
    }

    pub fn shown(&self) -> &str {
        &self.shown
    }

    pub fn spellings<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Spelling> + 'a {
        self.pattern.find_iter(text).filter_map(|found| {
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            Some(Spelling {
                range: found.range(),
                fit: self.fit(before, found.as_str(), after)?,
            })
        })
    }

    fn fit(&self, before: &str, found: &str, after: &str) -> Option<Fit> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let is_cut_short = bare(&self.shown).len() > LONGEST;
        if before.ends_with(is_word) || (after.starts_with(is_word) && !is_cut_short) {
            return None;
        }
        let rest = past_trailers(after);
        let (lead, rest_of_markup) = (before.trim_end(), rest.trim_start());
        let quote = before
            .trim_end_matches(' ')
            .chars()
            .next_back()
            .filter(|it| QUOTES.contains(it));
        let opens_markup = (lead.ends_with('>') && !lead.ends_with("->") && !lead.ends_with("=>"))
            || lead.ends_with("&gt;");
        let closes_string = quote.is_some_and(|it| rest.starts_with(it) || rest.starts_with(r"\t"));
        let closes_markup = rest_of_markup.starts_with('<') || rest_of_markup.starts_with("&lt;");
        let is_open = quote.is_some() || opens_markup;
        if closes_string || (opens_markup && closes_markup) || (is_open && is_cut_short) {
            let trailer = &after[..after.len() - rest.len()];
            let same_case = |a: &str, b: &str| {
                a.chars()
                    .filter(|it| it.is_uppercase())
                    .eq(b.chars().filter(|it| it.is_uppercase()))
            };
            return Some(match () {
                () if !is_cut_short && !same_case(found, bare(&self.shown)) => Fit::OtherCase,
                () if ending(trailer) == ending(&self.shown) => Fit::Exact,
                () => Fit::Whole,
            });
        }
        let value_follows = rest
            .trim_start_matches(['(', ' '])
            .starts_with(['{', '%', '$']);
        let mut last_word = lead.rsplit([' ', '"', '\'', '`']).take(1);
        let value_leads = lead.ends_with('}') || last_word.any(|it| it.starts_with(['%', '$']));
        let is_closed = rest.starts_with(QUOTES) || closes_markup;
        let is_format = (value_follows && (is_open || value_leads)) || (value_leads && is_closed);
        Some(if is_format { Fit::Format } else { Fit::Loose })
    }
}

fn spellings(c: char) -> String {
    let others = match c {
        '&' => "&amp;&amp;|&amp;|&&|",
        '_' => "__|",
        '\'' | '’' => r"\\?'|’|&apos;|&#39;|&rsquo;|",
        '"' => r#"\\"|&quot;|"#,
        '<' => "&lt;|",
        '>' => "&gt;|",
        '…' => r"\.\.\.|",
        _ => "",
    };
    let mnemonic = if c.is_alphanumeric() { MNEMONIC } else { "" };
    format!(
        "{mnemonic}(?:{others}{})",
        regex::escape(c.encode_utf8(&mut [0; 4]))
    )
}

fn without_shortcut(shown: &str) -> &str {
    shown.split('\t').next().unwrap_or(shown)
}

/// Without what trails it, unless that is all there is.
pub(super) fn bare(shown: &str) -> &str {
    Some(shown.trim_end_matches(TRAILERS))
        .filter(|it| !it.is_empty())
        .unwrap_or(shown)
}

fn past_trailers(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(TRAILERS);
        match [r"\u2026", "&hellip;", "&#8230;"]
            .iter()
            .find_map(|it| text.strip_prefix(it))
        {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

/// Whether it ends in an ellipsis, and whether in a colon.
fn ending(text: &str) -> (bool, bool) {
    let text = text.trim_end();
    (
        ["...", "…", "2026", ";"]
            .iter()
            .any(|it| text.ends_with(it)),
        text.ends_with([':', '：']),
    )
}

/// A catalogue's string without its mnemonic's mark.
pub(super) fn as_shown(written: &str) -> String {
    let (mut shown, mut rest) = (String::new(), written.chars().peekable());
    while let Some(c) = rest.next() {
        match c {
            '_' | '&' if rest.peek().is_some_and(|it| it.is_alphanumeric()) => {}
            '_' | '&' => shown.push(rest.next_if_eq(&c).unwrap_or(c)),
            _ => shown.push(c),
        }
    }
    shown
}

/// Whether two texts are shown alike, but for what trails them.
pub(super) fn is_same(a: &str, b: &str) -> bool {
    let words = |it| bare(without_shortcut(it).trim()).split_whitespace();
    words(a).eq(words(b))
}

/// The two parts of a text such as "Western (IBM850)".
pub(super) fn split_aside(shown: &str) -> Option<(&str, &str)> {
    bare(shown).strip_suffix(')')?.rsplit_once(" (")
}

/// The longest fixed part of a text that a number or a value seems to have been put into.
pub(super) fn fixed_part(shown: &str) -> Option<&str> {
    let lead = split_aside(shown).map_or(shown, |it| it.0);
    let lead = lead.split(": ").next().unwrap_or(lead);
    let parts = lead.split(char::is_numeric).flat_map(|it| it.split(" - "));
    let longest = parts
        .max_by_key(|it| it.len())
        .filter(|it| it.len() < shown.len())?;
    Some(longest.trim_matches(|c: char| !c.is_alphabetic())).filter(|it| it.len() >= 3)
}
