//! What to look for, and what each find is worth.

use super::Control;
use super::catalogue::Originals;
use super::label::{Fit, Label, bare, fixed_part, is_same, split_aside};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Identifier,
    Name,
    /// What is left of a name without the values put into it.
    Stem,
    /// What a name has in brackets, which is often a string of its own.
    Aside,
    /// The constant that makes a toolkit supply the name.
    Stock,
    Tooltip,
    /// The name before a control that has none, which is usually its label.
    Caption,
}

impl Kind {
    /// The clues that bear this one out, if they are near it.
    pub fn allies(self) -> &'static [Self] {
        match self {
            Self::Identifier => &[Self::Name, Self::Tooltip],
            Self::Name | Self::Stock | Self::Caption => &[Self::Identifier, Self::Tooltip],
            Self::Tooltip => &[Self::Identifier, Self::Name],
            Self::Stem => &[Self::Identifier, Self::Tooltip, Self::Aside],
            Self::Aside => &[Self::Stem],
        }
    }
}

/// Something that the control's own code may spell.
pub(super) struct Clue {
    pub kind: Kind,
    pub label: Label,
    /// The catalogue that turns this into what is shown.
    catalogue: Option<String>,
}

/// A name that is shown near the control, in each language that it may be written in.
pub(super) struct Neighbour {
    pub labels: Vec<Label>,
    pub weight: f64,
}

pub(super) struct Clues {
    pub own: Vec<Clue>,
    pub neighbours: Vec<Neighbour>,
    /// Parts of the names that toolkits give to such a control.
    pub role_words: &'static [&'static str],
}

impl Clues {
    pub fn of(control: &Control, originals: &Originals) -> Self {
        let originals_of = |shown: &str| originals.by_shown.get(shown).into_iter().flatten();
        let mut own = Vec::new();
        let mut add = |kind, shown: &str| {
            let clue = |text: &str, catalogue| {
                Some(Clue {
                    kind,
                    label: Label::new(text)?,
                    catalogue,
                })
            };
            own.extend(clue(shown, None));
            own.extend(
                originals_of(shown).filter_map(|it| clue(it, Some(originals.catalogue.clone()))),
            );
        };
        add(Kind::Identifier, control.identifier);
        add(Kind::Name, control.name);
        add(Kind::Stem, fixed_part(control.name).unwrap_or_default());
        add(Kind::Aside, split_aside(control.name).unwrap_or_default().1);
        for constant in stock_names(control.name) {
            add(Kind::Stock, &constant);
        }
        if !is_same(control.description, control.name) {
            add(Kind::Tooltip, control.description);
        }
        if let ("", [caption, ..]) = (control.name, control.before) {
            add(Kind::Caption, caption);
        }
        let mut neighbours = Vec::new();
        for (names, nearest) in [
            (control.before, 8.0),
            (control.after, 8.0),
            (control.above, 5.0),
        ] {
            for (name, rank) in names.iter().zip(1..) {
                let texts = [name].into_iter().chain(originals_of(name)).cloned();
                let texts = texts.chain(stock_names(name));
                let labels = texts.filter_map(|it| Label::new(&it)).collect();
                neighbours.push(Neighbour {
                    labels,
                    weight: nearest / f64::from(rank).sqrt(),
                });
            }
        }
        Self {
            own,
            neighbours,
            role_words: role_words(control.role),
        }
    }

    pub fn occur_in(&self, text: &str) -> bool {
        let occurs = |clue: &Clue| {
            clue.label
                .spellings(text)
                .any(|it| clue.worth(it.fit) > 0.0)
        };
        self.own.iter().any(occurs)
    }
}

impl Clue {
    pub fn worth(&self, fit: Fit) -> f64 {
        // One word among others is more likely a variable, or prose.
        let is_phrase = self.label.shown().contains(' ');
        let worth = match (self.kind, fit) {
            (Kind::Identifier, Fit::Exact) => 60.0,
            (Kind::Name, Fit::Exact) => 50.0,
            (Kind::Name, Fit::Whole) => 42.0,
            (Kind::Name, Fit::OtherCase) => 22.0,
            (Kind::Name, Fit::Format) => 20.0,
            (Kind::Name, Fit::Loose) if is_phrase => 8.0,
            (Kind::Stem, Fit::Format | Fit::Whole) => 32.0,
            (Kind::Stem, Fit::Exact) => 24.0,
            (Kind::Aside, Fit::Exact) => 20.0,
            (Kind::Stock, _) => 42.0,
            (Kind::Tooltip, Fit::Exact | Fit::Whole) => 30.0,
            (Kind::Caption, Fit::Exact | Fit::Whole) => 20.0,
            _ => 0.0,
        };
        // An English word may be another language's word for something else.
        worth * if self.catalogue.is_some() { 0.9 } else { 1.0 }
    }

    pub fn why(&self) -> String {
        let what = match self.kind {
            Kind::Identifier => "its ID",
            Kind::Name => "its name",
            Kind::Stem => "part of its name",
            Kind::Aside => "the part in brackets",
            Kind::Stock => "its stock name",
            Kind::Tooltip => "its tooltip",
            Kind::Caption => "the label before it",
        };
        match &self.catalogue {
            Some(catalogue) => format!("{what} through {catalogue}"),
            None => what.to_owned(),
        }
    }
}

/// How GTK and Qt would be asked for a standard item of this name.
fn stock_names(name: &str) -> Vec<String> {
    let words = Vec::from_iter(bare(name.trim()).split_whitespace());
    if !(1..=2).contains(&words.len()) || !name.is_ascii() {
        return Vec::new();
    }
    vec![
        format!("gtk-{}", words.join("-").to_lowercase()),
        format!("GTK_STOCK_{}", words.join("_").to_uppercase()),
        format!("QDialogButtonBox::{}", words.concat()),
    ]
}

fn role_words(role: &str) -> &'static [&'static str] {
    match role {
        "button" => &["button", "btn", "action", "tool"],
        "menu" | "menu_item" => &["menu", "action", "item"],
        "checkbox" => &["check", "toggle", "switch"],
        "radio" => &["radio"],
        "link" => &["link", "href"],
        "tab" => &["tab", "page", "notebook"],
        "text_input" | "spin_button" => &["entry", "edit", "input", "field", "spin", "placeholder"],
        "dropdown" => &["combo", "select", "dropdown"],
        "slider" => &["slider", "scale", "range"],
        "column_header" => &["column", "header", "<th"],
        "window" | "dialog" | "document" => &["title", "window", "dialog"],
        "text" | "heading" => &["label", "text"],
        _ => &[],
    }
}
