//! From what UI Automation says of an element to a node.

use crate::models::Bounds;
use crate::perception::{Flags, Handle, Node, Role};

const BUTTON: i32 = 50_000;
const EDIT: i32 = 50_004;
const DOCUMENT: i32 = 50_030;
const TITLE_BAR: i32 = 50_037;
/// `STATE_SYSTEM_DEFAULT` and `STATE_SYSTEM_PROTECTED`.
const DEFAULT: i32 = 0x100;
const PROTECTED: i32 = 0x2000_0000;
/// `ES_MULTILINE`, `ES_PASSWORD` and `ES_WANTRETURN`.
const MULTILINE: u32 = 0x4;
const MASKED: u32 = 0x20;
const WANTS_RETURN: u32 = 0x1000;

/// An element's properties, but never its value. None is a property that it does not have.
#[derive(Debug, Clone, Default)]
pub struct Facts {
    pub runtime_id: Vec<i32>,
    pub control_type: i32,
    pub name: String,
    pub help: String,
    pub class: String,
    pub framework: String,
    pub automation_id: String,
    pub aria_role: String,
    pub aria_properties: String,
    pub access_key: String,
    pub accelerator: String,
    pub bounds: Bounds,
    /// The style of its window, if it is one.
    pub style: u32,
    pub legacy_state: i32,
    pub toggle_state: Option<i32>,
    pub expand_state: Option<i32>,
    pub is_read_only: Option<bool>,
    pub is_disabled: bool,
    pub is_offscreen: bool,
    pub is_focusable: bool,
    pub is_focused: bool,
    pub is_password: bool,
    pub is_selected: bool,
    pub is_required: bool,
    pub is_invalid: bool,
    pub is_dialog: bool,
    pub is_heading: bool,
    pub scrolls: bool,
}

/// What an element takes from those above it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Setting {
    pub is_in_dialog: bool,
    is_in_page: bool,
    is_in_title_bar: bool,
    /// The list or pane that it scrolls in.
    viewport: Option<Bounds>,
}

impl Facts {
    pub fn is_web(&self) -> bool {
        matches!(&*self.framework, "Chrome" | "Gecko")
    }

    /// Whether it is a button of a toolkit that does not say which one Return presses.
    pub fn may_hide_default(&self) -> bool {
        let is_frank = self.is_web() || matches!(&*self.framework, "" | "Win32" | "WinForm");
        self.control_type == BUTTON && !is_frank
    }

    pub fn role(&self) -> Role {
        use Role::*;
        match (self.control_type, &*self.aria_role) {
            (_, "dialog" | "alertdialog") => Dialog,
            (_, "alert") => Alert,
            (_, "form") => Form,
            _ if self.is_dialog || self.class == "#32770" => Dialog,
            _ if self.class == "TermControl" => Terminal,
            (BUTTON | 50_031, _) => Button,
            (50_002, _) => Checkbox,
            (50_003, _) => Dropdown,
            (EDIT, _) => TextInput,
            (50_005, _) => Link,
            (50_006, _) => Image,
            (50_007 | 50_024, _) => ListItem,
            (50_008 | 50_023, _) => List,
            (50_009, _) => Menu,
            (50_010, _) => MenuBar,
            (50_011, _) => MenuItem,
            (50_012, _) => Progress,
            (50_013, _) => Radio,
            (50_014, _) => ScrollBar,
            (50_015, _) => Slider,
            (50_016, _) => SpinButton,
            (50_019, _) => Tab,
            (50_020, _) if self.is_heading => Heading,
            (50_020 | 50_022, _) => Text,
            (50_021 | 50_040, _) => Toolbar,
            (50_028 | 50_036, _) => Table,
            (50_029, "cell" | "gridcell") => TableCell,
            (50_029, _) => TableRow,
            (DOCUMENT, _) if self.is_web() => Document,
            (DOCUMENT, _) if self.is_classic_edit() || self.is_read_only.is_some() => TextInput,
            (50_032, _) => Window,
            (50_035, _) => ColumnHeader,
            _ if self.scrolls => ScrollArea,
            _ => Container,
        }
    }

    fn is_classic_edit(&self) -> bool {
        let class = self.class.to_lowercase();
        class == "edit" || class.starts_with("richedit") || class.contains(".edit.")
    }

    /// Any one sign will do, since an app's own provider may leave out the first.
    fn hides_text(&self) -> bool {
        self.is_password
            || self.legacy_state & PROTECTED != 0
            || (self.is_classic_edit() && self.style & MASKED != 0)
    }

    /// Whether Return is sure to break the line, and not to press a button.
    fn breaks_lines(&self, setting: Setting) -> bool {
        if self.is_classic_edit() {
            // Windows Forms treats every window as a dialog.
            let is_in_dialog = setting.is_in_dialog || self.class.starts_with("WindowsForms");
            let keeps_return = self.style & WANTS_RETURN != 0 || !is_in_dialog;
            return self.style & MULTILINE != 0 && keeps_return;
        }
        self.control_type == DOCUMENT || self.aria_properties.contains("multiline=true")
    }

    fn flags(&self, setting: Setting) -> Flags {
        let role = self.role();
        let is_text = role == Role::TextInput;
        let is_editable = match role {
            Role::TextInput => self.is_read_only != Some(true),
            Role::SpinButton => self.is_read_only == Some(false),
            _ => false,
        };
        let is_checked = self.toggle_state == Some(1) || (role == Role::Radio && self.is_selected);
        let flags = [
            (Flags::SHOWING, !self.is_offscreen),
            (Flags::FOCUSABLE, self.is_focusable),
            (Flags::FOCUSED, self.is_focused),
            (Flags::DISABLED, self.is_disabled),
            (Flags::CHECKED, is_checked),
            (Flags::MIXED, self.toggle_state == Some(2)),
            (Flags::TOGGLES, self.toggle_state.is_some()),
            (Flags::SELECTED, self.is_selected && role != Role::Radio),
            (Flags::COLLAPSED, self.expand_state == Some(0)),
            (Flags::EXPANDED, matches!(self.expand_state, Some(1 | 2))),
            (Flags::READ_ONLY, is_text && !is_editable),
            (Flags::EDITABLE, is_editable),
            (Flags::MULTILINE, is_text && self.breaks_lines(setting)),
            (Flags::REQUIRED, self.is_required),
            (Flags::INVALID, self.is_invalid && role.is_field()),
            (Flags::PASSWORD, self.hides_text()),
            (Flags::IN_TITLE_BAR, setting.is_in_title_bar),
            (
                Flags::DEFAULT,
                role == Role::Button && self.legacy_state & DEFAULT != 0,
            ),
        ];
        flags.into_iter().filter(|it| it.1).map(|it| it.0).collect()
    }

    /// `place` stands in where there is no runtime ID.
    ///
    /// The ID of a row or a menu's entry is often its position, so its name counts too.
    pub fn handle(&self, place: impl FnOnce() -> String) -> Handle {
        let is_entry = matches!(
            self.role(),
            Role::ListItem | Role::TableRow | Role::MenuItem
        );
        let (kind, name) = (self.control_type, &self.name);
        match &self.runtime_id[..] {
            [] => format!("{}/{kind} {name}", place()),
            id if is_entry => format!("{id:?}{kind} {name}"),
            id => format!("{id:?}{kind}"),
        }
        .into()
    }

    /// What its programmer called it. A classic control has only a number.
    pub fn identifier(&self) -> &str {
        self.automation_id
            .parse::<i64>()
            .map_or(&self.automation_id, |_| "")
    }

    /// In the notation that rule 3 reads: mnemonics, then `;` and the accelerator.
    pub fn binding(&self, setting: Setting) -> String {
        // `Alt+F, X` is a path, whose last key is the element's own.
        let mnemonic = self.access_key.rsplit(", ").next().unwrap_or_default();
        let binding = format!("{mnemonic};{}", self.accelerator.replace(' ', ""));
        // UI Automation has no property of its own for the button that submits a form.
        match setting.is_in_page && self.role() == Role::Button {
            true => binding + " Return",
            false => binding,
        }
    }

    /// Its node, without a value, and the setting of its children.
    pub fn node(&self, handle: Handle, setting: Setting) -> (Node, Setting) {
        let role = self.role();
        // It is Alt+F4 under another name.
        let quits = setting.is_in_title_bar && self.automation_id == "Close";
        let in_view = setting
            .viewport
            .and_then(|it| it.intersection(&self.bounds));
        let bounds = in_view.unwrap_or(self.bounds);
        let node = Node {
            handle,
            parent: None,
            role,
            name: split_label(&self.name).0.to_owned(),
            description: if quits { "Quit" } else { &self.help }.to_owned(),
            value: None,
            flags: self.flags(setting),
            bounds,
        };
        let viewport = match role {
            Role::List | Role::Table if self.scrolls => Some(bounds),
            Role::Menu | Role::Window | Role::Dropdown => None,
            _ => setting.viewport,
        };
        let inner = Setting {
            is_in_dialog: setting.is_in_dialog || role == Role::Dialog,
            is_in_page: setting.is_in_page || role == Role::Document,
            is_in_title_bar: self.control_type == TITLE_BAR,
            viewport,
        };
        (node, inner)
    }

    /// For an entry of a classic menu, from its text: `&Delete\tCtrl+D`.
    pub fn of_closed_entry(text: &str) -> Self {
        let (label, accelerator) = split_label(text);
        let parts = Vec::from_iter(label.split("&&"));
        let marked = parts
            .iter()
            .find_map(|it| it.split_once('&')?.1.chars().next());
        Self {
            control_type: 50_011,
            name: Vec::from_iter(parts.iter().map(|it| it.replace('&', ""))).join("&"),
            access_key: marked.map(String::from).unwrap_or_default(),
            accelerator: accelerator.to_owned(),
            is_offscreen: true,
            ..Self::default()
        }
    }
}

/// A menu's label, and the shortcut that is written after it.
fn split_label(text: &str) -> (&str, &str) {
    match text.split_once('\t') {
        Some((label, keys)) if keys.replace(' ', "").parse::<crate::Chord>().is_ok() => {
            (label, keys)
        }
        _ => (text, ""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::perception::{Quirks, Tree, sketch};
    use crate::safety::keys;

    fn facts(control_type: i32, change: impl FnOnce(&mut Facts)) -> Facts {
        let mut facts = Facts {
            control_type,
            runtime_id: vec![42, 7],
            ..Facts::default()
        };
        change(&mut facts);
        facts
    }

    #[test]
    fn a_document_is_a_page_only_in_a_browser() {
        let page = facts(DOCUMENT, |it| it.framework = "Chrome".into());
        let notepad = facts(DOCUMENT, |it| it.class = "RichEditD2DPT".into());
        assert_eq!(
            [page.role(), notepad.role()],
            [Role::Document, Role::TextInput]
        );
        assert_eq!(
            facts(50_032, |it| it.class = "#32770".into()).role(),
            Role::Dialog
        );
        assert_eq!(
            facts(50_033, |it| it.scrolls = true).role(),
            Role::ScrollArea
        );
        assert_eq!(facts(-1, |_| {}).role(), Role::Container);
    }

    #[test]
    fn return_in_a_dialogs_text_box_may_press_the_default_button() {
        let is_multiline = |style, is_in_dialog| {
            let edit = facts(EDIT, |it| (it.class, it.style) = ("Edit".into(), style));
            let setting = Setting {
                is_in_dialog,
                ..Setting::default()
            };
            edit.flags(setting).contains(Flags::MULTILINE)
        };
        assert!(is_multiline(MULTILINE, false));
        assert!(!is_multiline(MULTILINE, true));
        assert!(is_multiline(MULTILINE | WANTS_RETURN, true));
        assert!(!is_multiline(0, false));
        let forms = facts(EDIT, |it| {
            (it.class, it.style) = ("WindowsForms10.EDIT.app.0".into(), MULTILINE)
        });
        assert!(!forms.breaks_lines(Setting::default()));
    }

    #[test]
    fn return_in_a_page_may_press_any_button() {
        let page = facts(DOCUMENT, |it| it.framework = "Chrome".into());
        let (_, inside) = page.node("page".into(), Setting::default());
        let button = facts(BUTTON, |_| {});
        let (_, tree) = sketch("window\n text_input FOCUSED EDITABLE\n button \"Buy\"");
        let danger = |setting| {
            let bindings = |_: &[usize]| Ok(vec![button.binding(setting)]);
            keys::danger(&tree, &["Return".parse().unwrap()], bindings).unwrap()
        };
        assert_eq!(danger(inside).as_deref(), Some("Buy"));
        assert_eq!(danger(Setting::default()), None);
    }

    #[test]
    fn a_password_is_known_by_any_of_its_signs() {
        let styled = |class: &str| facts(EDIT, |it| (it.class, it.style) = (class.into(), MASKED));
        assert!(styled("Edit").hides_text());
        assert!(!styled("Scintilla").hides_text());
        assert!(facts(EDIT, |it| it.legacy_state = PROTECTED).hides_text());
    }

    #[test]
    fn a_controls_number_is_no_identifier() {
        for (id, identifier) in [("saveButton", "saveButton"), ("1001", "")] {
            let button = facts(BUTTON, |it| it.automation_id = id.into());
            assert_eq!(button.identifier(), identifier);
        }
    }

    #[test]
    fn states_come_from_patterns() {
        let flags = |facts: Facts| facts.flags(Setting::default()) - Flags::SHOWING;
        assert_eq!(
            flags(facts(50_013, |it| it.is_selected = true)),
            Flags::CHECKED
        );
        assert_eq!(
            flags(facts(BUTTON, |it| it.legacy_state = 0x10_0100)),
            Flags::DEFAULT
        );
        assert_eq!(
            flags(facts(EDIT, |it| it.is_read_only = Some(true))),
            Flags::READ_ONLY
        );
        assert_eq!(
            flags(facts(EDIT, |it| it.is_password = true)),
            Flags::PASSWORD | Flags::EDITABLE
        );
    }

    #[test]
    fn a_row_that_shows_another_item_is_another_element() {
        let handle = |kind, name: &str| facts(kind, |it| it.name = name.into()).handle(String::new);
        assert_ne!(handle(50_007, "a.txt"), handle(50_007, "b.txt"));
        assert_eq!(handle(BUTTON, "Play"), handle(BUTTON, "Pause"));
    }

    #[test]
    fn the_shortcut_of_a_closed_menu_is_gated() {
        let entry = Facts::of_closed_entry("Cut && &Delete\tCtrl + D");
        assert_eq!(
            (&*entry.name, &*entry.binding(Setting::default())),
            ("Cut & Delete", "D;Ctrl+D")
        );
        let (window, tree) = sketch("window\n text_input FOCUSED EDITABLE");
        let (node, _) = entry.node("entry".into(), Setting::default());
        let mut nodes = tree.nodes;
        nodes.push(Node {
            parent: Some(0),
            ..node
        });
        let tree = Tree::new(nodes, &window, Quirks::default(), false);
        let danger = |key: &str| {
            keys::danger(&tree, &[key.parse().unwrap()], |_| {
                Ok(vec![entry.binding(Setting::default())])
            })
            .unwrap()
        };
        assert_eq!(danger("ctrl+d").as_deref(), Some("Cut & Delete"));
        assert_eq!(danger("alt+d"), None);
    }

    #[test]
    fn return_does_not_press_the_title_bars_close_button() {
        let (_, bar) = facts(TITLE_BAR, |_| {}).node("bar".into(), Setting::default());
        let close = facts(BUTTON, |it| it.automation_id = "Close".into())
            .node("x".into(), bar)
            .0;
        let quirks = Quirks {
            hides_default: true,
            has_defaults_anywhere: true,
            ..Quirks::default()
        };
        let danger = |content: &str| {
            let (window, Tree { mut nodes, .. }) = sketch(&format!("window\n {content}"));
            let (flags, bounds) = (close.flags | Flags::SHOWING, window.info.frame);
            nodes.push(Node {
                parent: Some(0),
                flags,
                bounds,
                ..close.clone()
            });
            let tree = Tree::new(nodes, &window, quirks, false);
            keys::danger(&tree, &["Return".parse().unwrap()], |_| Ok(Vec::new())).unwrap()
        };
        assert_eq!(danger("text_input FOCUSED EDITABLE"), None);
        assert_eq!(danger("canvas"), None);
        let form = "text_input FOCUSED EDITABLE\n button \"Send\"";
        assert_eq!(danger(form).as_deref(), Some("Send"));
    }

    #[test]
    fn the_title_bars_close_button_counts_as_quit() {
        let (_, bar) = facts(TITLE_BAR, |_| {}).node("bar".into(), Setting::default());
        let close = facts(BUTTON, |it| it.automation_id = "Close".into());
        assert_eq!(close.node("x".into(), bar).0.description, "Quit");
        assert_eq!(close.node("x".into(), Setting::default()).0.description, "");
    }
}
