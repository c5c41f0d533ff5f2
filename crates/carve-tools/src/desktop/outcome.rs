//! The reply of an input tool: what it hit, and what followed.

use carve_desktop::perception::{A11yElementRecord, quoted};
use carve_desktop::{Outcome, WindowChange, WindowInfo};
use schemars::JsonSchema;
use serde::Serialize;

use super::Report;
use super::shapes::Element;
use crate::reply::{Render, cut};

/// The most bytes of text for each kind of change.
const LISTING: usize = 4000;
/// The elements that went are only counted past this many, since there is nothing to do with them.
const NAMED_GONE: usize = 5;
const UNCHANGED: &str = "Nothing changed.";

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DesktopInputReply")]
pub(crate) struct Done {
    success: bool,
    dry_run: bool,
    target: Target,
    changes: Vec<Change>,
    /// False if the rule on destructive controls could not be applied.
    label_checked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    /// Of a launched app that ended badly or printed a stack trace, with what it printed meanwhile.
    #[serde(skip_serializing_if = "Option::is_none")]
    crash: Option<Report>,
    #[serde(skip)]
    text: String,
}

/// A window, and an element of it if there is one to name.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DesktopTarget")]
struct Target {
    window: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(flatten)]
    element: Option<Element>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DesktopChange")]
struct Change {
    change: Kind,
    #[serde(flatten)]
    subject: Target,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "DesktopChangeKind")]
enum Kind {
    Appeared,
    Changed,
    Went,
}

impl Target {
    fn window(window: &WindowInfo) -> Self {
        Self {
            window: window.handle.to_string(),
            title: Some(window.title.clone()),
            element: None,
        }
    }
}

impl Done {
    pub fn new(outcome: &Outcome, did: &str, dry_run: bool) -> Self {
        let element = outcome
            .target
            .as_ref()
            .map(|it| Element::new(it, &outcome.window));
        let note = outcome
            .unchecked
            .map(|why| format!("The label could not be checked: {why}."));
        let mut text = match dry_run {
            true => format!(
                "Dry run; would have {} {}\n",
                did.to_lowercase(),
                hit(outcome)
            ),
            false => format!("{did} {}\n", hit(outcome)),
        };
        text.extend(note.iter().map(|note| format!("{note}\n")));
        if !dry_run {
            text += &describe(outcome);
        }
        let target = Target {
            element,
            ..Target::window(&outcome.window)
        };
        Self {
            success: true,
            dry_run,
            target,
            changes: changes(outcome),
            label_checked: note.is_none(),
            note,
            crash: None,
            text,
        }
    }

    /// With the crash that followed, if one did.
    pub fn after(mut self, crash: Option<Report>) -> Self {
        if let Some(crash) = &crash {
            let (hit, changes) = self.text.split_once('\n').unwrap_or((&self.text, ""));
            self.text = format!("{hit}\n{crash}{}", changes.trim_start_matches(UNCHANGED));
        }
        Self { crash, ..self }
    }
}

/// The role and name of what was hit.
pub(super) fn hit(outcome: &Outcome) -> String {
    let window = || format!("window {}", quoted(&outcome.window.title, 80));
    outcome.target.as_ref().map_or_else(window, without_value)
}

pub(super) fn without_value(element: &A11yElementRecord) -> String {
    let name =
        (element.name.as_ref()).map_or(String::new(), |name| format!(" {}", quoted(name, 80)));
    format!("{} {}{name}", element.id, element.role)
}

fn changes(outcome: &Outcome) -> Vec<Change> {
    let of_element = |change, window: &WindowInfo, element| {
        let subject = Target {
            title: None,
            element: Some(Element::new(element, window)),
            ..Target::window(window)
        };
        Change { change, subject }
    };
    let of_window = |change, window| Change {
        change,
        subject: Target::window(window),
    };
    let (diff, mut all) = (&outcome.changes.elements, Vec::new());
    all.extend(
        diff.changed
            .iter()
            .map(|it| of_element(Kind::Changed, &outcome.window, &it.now)),
    );
    all.extend(
        diff.added
            .iter()
            .map(|it| of_element(Kind::Appeared, &outcome.window, it)),
    );
    all.extend(
        diff.removed
            .iter()
            .map(|it| of_element(Kind::Went, &outcome.window, it)),
    );
    for change in &outcome.changes.windows {
        match change {
            WindowChange::Appeared(map) => {
                all.push(of_window(Kind::Appeared, &map.window));
                all.extend(
                    map.elements()
                        .skip(1)
                        .map(|it| of_element(Kind::Appeared, &map.window, it)),
                );
            }
            WindowChange::Changed(window) => all.push(of_window(Kind::Changed, window)),
            WindowChange::Went(window) => all.push(of_window(Kind::Went, window)),
        }
    }
    all
}

/// `+` for what appeared, `~` for what changed and `-` for what went.
fn describe(outcome: &Outcome) -> String {
    let (diff, mut text) = (&outcome.changes.elements, String::new());
    let mut list = |lines: String| {
        text.extend(
            cut(&lines, LISTING, "Observe for the rest.")
                .lines()
                .map(|it| format!("{it}\n")),
        )
    };
    list(diff.changed.iter().map(|it| format!("~ {it}\n")).collect());
    list(diff.added.iter().map(|it| format!("+ {it}\n")).collect());
    list(match diff.removed.len() {
        count if count > NAMED_GONE => format!("- {count} elements"),
        _ => diff.removed.iter().map(|it| format!("- {it}\n")).collect(),
    });
    for change in &outcome.changes.windows {
        let (sign, window, inside) = match change {
            WindowChange::Appeared(map) => ('+', &map.window, map.to_string()),
            WindowChange::Changed(window) => ('~', window, String::new()),
            WindowChange::Went(window) => ('-', window, String::new()),
        };
        let mut lines = format!(
            "{sign} window {} {}\n",
            window.handle,
            quoted(&window.title, 200)
        );
        // Its first element is the window itself.
        lines.extend(inside.lines().skip(1).map(|line| format!(" {line}\n")));
        list(lines);
    }
    if text.is_empty() && outcome.unchecked.is_none() {
        UNCHANGED.to_owned()
    } else {
        text
    }
}

impl Render for Done {
    fn render(&self) -> String {
        self.text.clone()
    }
}
