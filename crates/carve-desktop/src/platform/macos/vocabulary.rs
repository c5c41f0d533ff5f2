//! From what the accessibility API says of an element to a node.

use crate::models::{Bounds, Chord};
use crate::perception::{Flags, Handle, Node, Role};
use crate::platform::shared::{field_text, number_text};

const TERMINALS: [&str; 3] = [
    "com.apple.Terminal",
    "com.googlecode.iterm2",
    "com.mitchellh.ghostty",
];
const CHROMIUMS: [&str; 4] = [
    "com.google.Chrome",
    "org.chromium.",
    "com.microsoft.edgemac",
    "com.brave.",
];

#[derive(Debug, Clone, Default)]
pub struct Facts {
    pub role: String,
    pub subrole: String,
    pub title: String,
    pub description: String,
    pub help: String,
    pub placeholder: String,
    pub kind: String,
    /// The tick before a menu's entry.
    pub mark: String,
    pub shortcut: Option<Chord>,
    pub bounds: Bounds,
    /// Its value, as one or the other.
    pub text: Option<String>,
    pub number: Option<f64>,
    pub is_expanded: bool,
    pub is_disabled: bool,
    pub is_focused: bool,
    pub is_selected: bool,
    pub is_required: bool,
    pub is_read_only: bool,
    pub is_default: bool,
    /// It names the button that Return presses in it.
    pub names_default: bool,
}

/// What an element takes from its app and from those above it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Setting {
    is_terminal: bool,
    has_popups: bool,
    is_in_page: bool,
    is_in_dialog: bool,
    /// The nearest dialog does not say which button Return presses.
    hides_default: bool,
}

impl Setting {
    pub fn new(bundle_id: &str, has_popups: bool) -> Self {
        Self {
            is_terminal: TERMINALS.contains(&bundle_id),
            has_popups,
            ..Self::default()
        }
    }
}

/// These build the tree of a page only for what claims to be a screen reader.
pub fn is_chromium(bundle_id: &str) -> bool {
    CHROMIUMS.iter().any(|it| bundle_id.starts_with(it))
}

/// A sheet takes all keys, whatever a field under it still says of itself.
pub fn confine_focus(nodes: &mut [Node], sheet: &Handle) {
    let Some(top) = nodes.iter().position(|it| it.handle == *sheet) else {
        return;
    };
    let end = (top + 1..nodes.len())
        .find(|&at| nodes[at].parent < Some(top))
        .unwrap_or(nodes.len());
    for (at, node) in nodes.iter_mut().enumerate() {
        if !(top..end).contains(&at) && node.role != Role::MenuItem {
            node.flags.remove(Flags::FOCUSED);
        }
    }
}

impl Facts {
    pub fn role(&self) -> Role {
        use Role::*;
        match (&*self.role, &*self.subrole) {
            ("AXSheet", _)
            | (
                _,
                "AXDialog" | "AXSystemDialog" | "AXApplicationDialog" | "AXApplicationAlertDialog",
            ) => Dialog,
            (_, "AXApplicationAlert") => Alert,
            (_, "AXLandmarkForm") => Form,
            (_, "AXTabButton") => Tab,
            (_, "AXSortButton") => ColumnHeader,
            ("AXWindow" | "AXPopover" | "AXDrawer", _) => Window,
            ("AXWebArea", _) => Document,
            ("AXScrollArea", _) => ScrollArea,
            ("AXToolbar", _) => Toolbar,
            ("AXMenuBar", _) => MenuBar,
            ("AXMenu", _) => Menu,
            ("AXMenuItem" | "AXMenuBarItem", _) => MenuItem,
            ("AXButton" | "AXMenuButton" | "AXDisclosureTriangle" | "AXColorWell", _)
            | ("AXCheckBox", "AXToggle") => Button,
            ("AXLink", _) => Link,
            ("AXCheckBox", _) => Checkbox,
            ("AXRadioButton", _) => Radio,
            (
                "AXTextField" | "AXTextArea" | "AXSecureTextField" | "AXDateField" | "AXTimeField",
                _,
            ) => TextInput,
            ("AXIncrementor", _) => SpinButton,
            ("AXPopUpButton" | "AXComboBox", _) => Dropdown,
            ("AXSlider", _) => Slider,
            ("AXScrollBar", _) => ScrollBar,
            ("AXList" | "AXOutline" | "AXBrowser", _) => List,
            ("AXRow", "AXOutlineRow") => ListItem,
            ("AXTable" | "AXGrid", _) => Table,
            ("AXRow", _) => TableRow,
            ("AXCell", _) => TableCell,
            ("AXProgressIndicator" | "AXBusyIndicator" | "AXLevelIndicator", _) => Progress,
            ("AXHeading", _) => Heading,
            ("AXStaticText", _) => Text,
            ("AXImage", _) => Image,
            _ => Container,
        }
    }

    pub fn is_password(&self) -> bool {
        [&self.role, &self.subrole]
            .iter()
            .any(|it| *it == "AXSecureTextField")
    }

    pub fn takes_text(&self) -> bool {
        self.role() == Role::TextInput || self.role == "AXComboBox"
    }

    /// Whether its value is worth asking for, and may be.
    pub fn has_value(&self) -> bool {
        use Role::*;
        let role = self.role();
        let is_valued = matches!(
            role,
            Text | Checkbox | Radio | Tab | Slider | ScrollBar | Progress
        );
        (is_valued || role.is_field() || self.subrole == "AXToggle") && !self.is_password()
    }

    /// The keys that may activate it, in the notation that rule 3 reads.
    pub fn binding(&self, setting: Setting) -> String {
        match (&self.shortcut, self.role()) {
            (Some(chord), _) => chord.to_string(),
            // No browser here says which button submits a form.
            (None, Role::Button) if setting.is_in_page => "Return".to_owned(),
            // Return goes to the default button even while another has the focus.
            (None, Role::Button) if setting.hides_default => {
                "Return meta+d meta+Backspace".to_owned()
            }
            // These answer Don't Save and Delete, and are not advertised.
            (None, Role::Button) if setting.is_in_dialog => "meta+d meta+Backspace".to_owned(),
            _ => String::new(),
        }
    }

    fn flags(&self, role: Role, setting: Setting) -> Flags {
        let is_menu = matches!(role, Role::Menu | Role::MenuItem);
        let is_showing = self.bounds.area() > 0.0 && (!is_menu || setting.has_popups);
        let toggles = self.subrole == "AXToggle";
        let state = self
            .number
            .filter(|_| toggles || matches!(role, Role::Checkbox | Role::Radio));
        let is_text = self.takes_text() && role != Role::Terminal;
        let flags = [
            (Flags::SHOWING, is_showing),
            (Flags::FOCUSABLE, self.is_focused || self.takes_text()),
            (Flags::FOCUSED, self.is_focused),
            // An entry is enabled only as its menu opens or its shortcut is pressed.
            (
                Flags::DISABLED,
                self.is_disabled && role.is_interactive() && (is_showing || !is_menu),
            ),
            (Flags::CHECKED, state == Some(1.0) || self.mark == "✓"),
            (Flags::MIXED, state == Some(2.0) || self.mark == "-"),
            (Flags::TOGGLES, toggles),
            (
                Flags::SELECTED,
                self.is_selected || (role == Role::Tab && self.number == Some(1.0)),
            ),
            (Flags::EXPANDED, self.is_expanded),
            (Flags::READ_ONLY, is_text && self.is_read_only),
            (Flags::EDITABLE, is_text && !self.is_read_only),
            (Flags::MULTILINE, self.role == "AXTextArea"),
            (Flags::REQUIRED, self.is_required),
            (Flags::PASSWORD, self.is_password()),
            (Flags::DEFAULT, self.is_default),
        ];
        flags.into_iter().filter(|it| it.1).map(|it| it.0).collect()
    }

    /// Its node, and the setting of its children.
    pub fn node(&self, handle: Handle, setting: Setting) -> (Node, Setting) {
        let role = match self.role() {
            Role::TextInput if setting.is_terminal && self.role == "AXTextArea" => Role::Terminal,
            role => role,
        };
        let text = self.text.as_deref().filter(|_| self.has_value());
        let prose = text.filter(|_| role == Role::Text).unwrap_or_default();
        // The buttons of a title bar have no name but their kind.
        let kind = if role == Role::Button && self.subrole.ends_with("Button") {
            &self.kind
        } else {
            ""
        };
        let names = [
            prose,
            &self.title,
            &self.description,
            &self.placeholder,
            kind,
        ];
        let name = names
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        let notes = [&*self.description, &self.help].into_iter();
        let notes = Vec::from_iter(notes.filter(|it| !it.is_empty() && *it != name));
        let value = match role {
            Role::Slider | Role::ScrollBar | Role::Progress | Role::SpinButton => {
                self.number.map(number_text)
            }
            Role::TextInput | Role::Dropdown | Role::Terminal => text.map(field_text),
            _ => None,
        };
        let node = Node {
            handle,
            parent: None,
            role,
            name: name.to_owned(),
            description: notes.join(" "),
            value,
            flags: self.flags(role, setting),
            bounds: self.bounds,
        };
        let inner = Setting {
            is_in_page: setting.is_in_page || role == Role::Document,
            is_in_dialog: setting.is_in_dialog || role == Role::Dialog,
            hides_default: match role {
                Role::Dialog => !self.names_default,
                _ => setting.hides_default,
            },
            ..setting
        };
        (node, inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::perception::{Quirks, Tree, sketch};
    use crate::safety::keys;

    fn facts(role: &str, subrole: &str) -> Facts {
        Facts {
            role: role.to_owned(),
            subrole: subrole.to_owned(),
            bounds: Bounds::new(0.0, 0.0, 10.0, 10.0),
            ..Facts::default()
        }
    }

    fn node(facts: &Facts) -> Node {
        facts.node("node".into(), Setting::default()).0
    }

    #[test]
    fn the_subrole_refines_the_role() {
        for (role, subrole, expected) in [
            ("AXWindow", "AXStandardWindow", Role::Window),
            ("AXWindow", "AXDialog", Role::Dialog),
            ("AXSheet", "", Role::Dialog),
            ("AXRadioButton", "AXTabButton", Role::Tab),
            ("AXCheckBox", "AXSwitch", Role::Checkbox),
            ("AXCheckBox", "AXToggle", Role::Button),
            ("AXSomethingNew", "", Role::Container),
        ] {
            assert_eq!(facts(role, subrole).role(), expected);
        }
    }

    #[test]
    fn a_password_is_never_asked_for_or_kept() {
        let mut field = facts("AXTextField", "AXSecureTextField");
        field.text = Some("secret".to_owned());
        assert!(!field.has_value());
        assert_eq!(node(&field).value, None);
        assert!(node(&field).has(Flags::PASSWORD));
    }

    #[test]
    fn a_value_is_a_name_a_state_or_a_value() {
        let with = |role, text: &str, number| {
            let mut facts = facts(role, "");
            (facts.text, facts.number) = (Some(text.to_owned()), number);
            node(&facts)
        };
        assert_eq!(with("AXStaticText", "Hello", None).name, "Hello");
        assert_eq!(with("AXTextArea", "a\rb", None).value.unwrap(), "a\nb");
        assert_eq!(with("AXSlider", "", Some(0.25)).value.unwrap(), "0.25");
        assert!(with("AXCheckBox", "", Some(1.0)).has(Flags::CHECKED));
        assert!(!with("AXSlider", "", Some(1.0)).has(Flags::CHECKED));
    }

    #[test]
    fn a_terminal_is_not_a_read_only_field() {
        let mut area = facts("AXTextArea", "");
        area.is_read_only = true;
        let (shell, _) = area.node("node".into(), Setting::new("com.apple.Terminal", false));
        assert!(shell.role == Role::Terminal && !shell.has(Flags::READ_ONLY));
        assert!(node(&area).has(Flags::READ_ONLY));
    }

    /// With the focus in a field of one line.
    fn is_gated(mut control: Facts, within: &str, key: &str) -> bool {
        control.title = "Delete".to_owned();
        let (_, setting) = facts(within, "").node("box".into(), Setting::default());
        let (window, mut tree) = sketch("window\n text_input FOCUSED EDITABLE");
        tree.nodes.push(Node {
            parent: Some(0),
            ..node(&control)
        });
        let tree = Tree::new(tree.nodes, &window, Quirks::default(), false);
        let bindings = |_: &[usize]| Ok(vec![control.binding(setting)]);
        keys::danger(&tree, &[key.parse().unwrap()], bindings)
            .unwrap()
            .is_some()
    }

    #[test]
    fn keys_that_may_press_a_destructive_control_are_gated() {
        let mut entry = facts("AXMenuItem", "");
        (entry.is_disabled, entry.shortcut) = (true, "cmd+Backspace".parse().ok());
        assert!(is_gated(entry.clone(), "AXMenu", "cmd+Backspace"));
        assert!(!is_gated(entry, "AXMenu", "cmd+s"));
        let button = || facts("AXButton", "");
        assert!(is_gated(button(), "AXSheet", "cmd+d"));
        assert!(is_gated(button(), "AXWebArea", "Return"));
        assert!(is_gated(button(), "AXSheet", "Return"));
        assert!(!is_gated(button(), "AXGroup", "Return"));
    }

    #[test]
    fn return_goes_to_a_sheet_and_not_to_the_text_under_it() {
        let (window, Tree { mut nodes, .. }) = sketch(
            r#"window
                text_input FOCUSED FOCUSABLE EDITABLE MULTILINE
                dialog FOCUSED
                 button "Delete" DEFAULT
                text_input FOCUSED FOCUSABLE EDITABLE MULTILINE"#,
        );
        confine_focus(&mut nodes, &"2".into());
        let tree = Tree::new(nodes, &window, Quirks::default(), false);
        assert_eq!(tree.focus(), [2]);
        let danger = keys::danger(&tree, &["Return".parse().unwrap()], |_| Ok(Vec::new()));
        assert_eq!(danger.unwrap().as_deref(), Some("Delete"));
    }
}
