//! AT-SPI's roles and states, in our words.

use crate::perception::{Flags, Role};

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub(super) struct States: u64 {
        const ACTIVE = 1 << 1;
        const CHECKED = 1 << 4;
        const DEFUNCT = 1 << 6;
        const EDITABLE = 1 << 7;
        const EXPANDABLE = 1 << 9;
        const EXPANDED = 1 << 10;
        const FOCUSABLE = 1 << 11;
        const FOCUSED = 1 << 12;
        const MODAL = 1 << 16;
        const MULTI_LINE = 1 << 17;
        const PRESSED = 1 << 20;
        const SELECTED = 1 << 23;
        const SENSITIVE = 1 << 24;
        const SHOWING = 1 << 25;
        const VISIBLE = 1 << 30;
        const MANAGES_DESCENDANTS = 1 << 31;
        const INDETERMINATE = 1 << 32;
        const REQUIRED = 1 << 33;
        const INVALID_ENTRY = 1 << 36;
        const IS_DEFAULT = 1 << 39;
        const READ_ONLY = 1 << 43;
    }
}

impl States {
    pub fn of(words: &[u32]) -> Self {
        let bits = words
            .iter()
            .take(2)
            .rev()
            .fold(0, |bits, &word| bits << 32 | u64::from(word));
        Self::from_bits_truncate(bits)
    }
}

/// The numbers of `AtspiRole` that are needed by name.
pub(super) mod number {
    pub const FILLER: u32 = 20;
    pub const PAGE_TAB_LIST: u32 = 38;
    pub const PASSWORD_TEXT: u32 = 40;
    pub const VIEWPORT: u32 = 68;
    pub const LANDMARK: u32 = 110;
}

pub(super) fn role(number: u32, states: States) -> Role {
    let takes_keys = states.contains(States::FOCUSABLE);
    match number {
        2 if states.contains(States::MODAL) => Role::Dialog,
        2 | 101 | 102 => Role::Alert,
        3 | 26 | 27 | 100 => Role::Image,
        6 | 18 => Role::Canvas,
        7 | 130 => Role::Checkbox,
        8 | 35 | 45 | 59 => Role::MenuItem,
        9 | 16 | 19 | 22 if states.contains(States::MODAL) || number == 16 => Role::Dialog,
        10 | 47 | 57 | 58 => Role::ColumnHeader,
        11 => Role::Dropdown,
        15 | 51 => Role::Slider,
        1 | 29 | 54 | 64 | 81 | 116 => Role::Text,
        31 | 65 | 98 => Role::List,
        32 | 91 => Role::ListItem,
        33 | 41 => Role::Menu,
        34 => Role::MenuBar,
        37 => Role::Tab,
        40 | 79 => Role::TextInput,
        42 | 103 => Role::Progress,
        43 | 62 | 129 => Role::Button,
        44 => Role::Radio,
        48 => Role::ScrollBar,
        49 => Role::ScrollArea,
        52 => Role::SpinButton,
        55 | 66 => Role::Table,
        56 => Role::TableCell,
        60 => Role::Terminal,
        61 if takes_keys || states.contains(States::EDITABLE) => Role::TextInput,
        61 => Role::Text,
        63 => Role::Toolbar,
        82 | 92..=96 => Role::Document,
        83 => Role::Heading,
        87 => Role::Form,
        88 => Role::Link,
        90 => Role::TableRow,
        // A web page's rich text editor, and GTK 3's popover.
        _ if takes_keys && states.contains(States::EDITABLE) => Role::TextInput,
        _ if states.contains(States::MODAL) => Role::Dialog,
        _ => Role::Container,
    }
}

/// All but `SHOWING`, on which the toolkits disagree.
pub(super) fn flags(number: u32, role: Role, states: States) -> Flags {
    let is = |state| states.contains(state);
    let is_read_only = role == Role::TextInput && (is(States::READ_ONLY) || !is(States::EDITABLE));
    let holds = [
        (Flags::FOCUSABLE, is(States::FOCUSABLE)),
        // Qt marks the current tab, which has no keys of its own.
        (
            Flags::FOCUSED,
            is(States::FOCUSED) && (role != Role::Tab || is(States::FOCUSABLE)),
        ),
        // GTK 4 never says ENABLED, and Chromium says neither of a read-only field.
        (
            Flags::DISABLED,
            !(is(States::SENSITIVE) || (is(States::READ_ONLY) && is(States::FOCUSABLE))),
        ),
        (
            Flags::CHECKED,
            is(States::CHECKED) || (role == Role::Button && is(States::PRESSED)),
        ),
        (Flags::MIXED, is(States::INDETERMINATE)),
        (Flags::SELECTED, is(States::SELECTED)),
        (Flags::EXPANDED, is(States::EXPANDED)),
        (
            Flags::COLLAPSED,
            is(States::EXPANDABLE) && !is(States::EXPANDED) && role != Role::Dropdown,
        ),
        (Flags::READ_ONLY, is_read_only),
        (Flags::REQUIRED, is(States::REQUIRED)),
        (Flags::INVALID, is(States::INVALID_ENTRY)),
        (Flags::PASSWORD, number == number::PASSWORD_TEXT),
        (Flags::DEFAULT, is(States::IS_DEFAULT)),
        (
            Flags::EDITABLE,
            is(States::EDITABLE) && role.is_field() && !is_read_only,
        ),
        (Flags::MULTILINE, is(States::MULTI_LINE)),
        (Flags::TOGGLES, matches!(number, 8 | 45 | 62)),
    ];
    holds
        .into_iter()
        .filter_map(|(flag, holds)| holds.then_some(flag))
        .collect()
}

/// Qt names a row of tabs after the current one.
pub(super) fn qt_name(number: u32, name: &str) -> String {
    if number == number::PAGE_TAB_LIST {
        String::new()
    } else {
        name.to_owned()
    }
}

/// Qt gives a tooltip with its markup.
pub(super) fn qt_description(description: &str) -> String {
    match description.starts_with('<') {
        true => description
            .split('<')
            .filter_map(|it| Some(it.split_once('>')?.1))
            .collect(),
        false => description.to_owned(),
    }
}

/// GTK 4 falls back on a widget's class or role, repeats a label, and leaves its mnemonic in.
pub(super) fn gtk4_name(number: u32, role: Role, name: &str) -> String {
    let is_class = ["Gtk", "Adw"]
        .iter()
        .filter_map(|it| name.strip_prefix(it))
        .any(|rest| {
            rest.starts_with(char::is_uppercase) && rest.chars().all(char::is_alphanumeric)
        });
    let is_own_class = role.is_field()
        && !name.contains(' ')
        && ["View", "Entry"]
            .iter()
            .any(|it| name.len() > it.len() && name.ends_with(it));
    if is_class
        || is_own_class
        || (role == Role::Tab && name == "Tab")
        || number == number::FILLER
        || role == Role::Container
    {
        return String::new();
    }
    if !role.wraps_its_label() {
        return name.to_owned();
    }
    let unmarked = name.replacen('_', "", 1);
    let once = |name: &str| {
        let (first, rest) = name.split_at_checked(name.len() / 2)?;
        (rest.strip_prefix(' ') == Some(first)).then(|| first.to_owned())
    };
    let is_marked = name.starts_with('_') || name.contains(" _");
    once(name)
        .or_else(|| once(&unmarked))
        .unwrap_or(if is_marked { unmarked } else { name.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gtk_4_names_are_what_the_button_says() {
        for (given, meant) in [
            ("4 4", "4"),
            ("De_lete Delete", "Delete"),
            ("Page _1", "Page 1"),
            ("a_b.py", "a_b.py"),
            ("GtkImage", ""),
        ] {
            assert_eq!(gtk4_name(43, Role::Button, given), meant);
        }
    }
}
