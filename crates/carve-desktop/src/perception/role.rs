//! The one vocabulary of roles and states, for all platforms and for web pages.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

/// Declares an enum that reads, prints and compares as its words.
macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Its word.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                self.as_str()
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, word: &&str) -> bool {
                self.as_str() == *word
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

vocabulary! {
    /// What kind of thing an element is.
    Role {
        Window "window",
        Dialog "dialog",
        Document "document",
        Form "form",
        Alert "alert",
        Container "container",
        ScrollArea "scroll_area",
        Toolbar "toolbar",
        MenuBar "menu_bar",
        Menu "menu",
        MenuItem "menu_item",
        Button "button",
        Link "link",
        Checkbox "checkbox",
        Radio "radio",
        TextInput "text_input",
        SpinButton "spin_button",
        Dropdown "dropdown",
        Slider "slider",
        ScrollBar "scroll_bar",
        Tab "tab",
        List "list",
        ListItem "list_item",
        Table "table",
        TableRow "table_row",
        TableCell "table_cell",
        ColumnHeader "column_header",
        Progress "progress",
        Heading "heading",
        Text "text",
        Image "image",
        Canvas "canvas",
        Terminal "terminal",
    }
}

vocabulary! {
    /// Something that holds of an element. The usual case has no word.
    State {
        Focused "focused",
        Disabled "disabled",
        Checked "checked",
        Mixed "mixed",
        Selected "selected",
        Expanded "expanded",
        Collapsed "collapsed",
        ReadOnly "readonly",
        Required "required",
        Invalid "invalid",
        Password "password",
        Default "default",
        Offscreen "offscreen",
    }
}

impl Role {
    /// Whether a person operates it.
    pub fn is_interactive(self) -> bool {
        use Role::*;
        self.is_command()
            || self.is_field()
            || matches!(
                self,
                Checkbox | Radio | Slider | ScrollBar | Tab | ColumnHeader | Terminal
            )
    }

    /// Activating it does what its label says.
    pub(crate) fn is_command(self) -> bool {
        matches!(self, Self::Button | Self::MenuItem | Self::Link)
    }

    /// It holds a value, and its name stands beside it.
    pub(crate) fn is_field(self) -> bool {
        matches!(self, Self::TextInput | Self::SpinButton | Self::Dropdown)
    }

    /// The text and pictures inside it are its label.
    pub(crate) fn wraps_its_label(self) -> bool {
        use Role::*;
        self.is_command() || matches!(self, Checkbox | Radio | Tab | ColumnHeader | Heading)
    }

    /// What is scrolled out of it cannot be seen.
    pub(crate) fn clips(self) -> bool {
        matches!(self, Self::ScrollArea | Self::Document)
    }
}

bitflags::bitflags! {
    /// What a platform reports of a node.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u32 {
        const SHOWING = 1;
        const FOCUSABLE = 1 << 1;
        const FOCUSED = 1 << 2;
        const DISABLED = 1 << 3;
        const CHECKED = 1 << 4;
        const MIXED = 1 << 5;
        const SELECTED = 1 << 6;
        const EXPANDED = 1 << 7;
        const COLLAPSED = 1 << 8;
        const READ_ONLY = 1 << 9;
        const REQUIRED = 1 << 10;
        const INVALID = 1 << 11;
        const PASSWORD = 1 << 12;
        const DEFAULT = 1 << 13;
        const EDITABLE = 1 << 14;
        const MULTILINE = 1 << 15;
        /// A button that stays in.
        const TOGGLES = 1 << 16;
        /// Part of the window's title bar, which Return and Space do not reach by themselves.
        const IN_TITLE_BAR = 1 << 17;
    }
}

impl Flags {
    pub fn states(self) -> impl Iterator<Item = State> {
        [
            (Self::FOCUSED, State::Focused),
            (Self::DISABLED, State::Disabled),
            (Self::CHECKED, State::Checked),
            (Self::MIXED, State::Mixed),
            (Self::SELECTED, State::Selected),
            (Self::EXPANDED, State::Expanded),
            (Self::COLLAPSED, State::Collapsed),
            (Self::READ_ONLY, State::ReadOnly),
            (Self::REQUIRED, State::Required),
            (Self::INVALID, State::Invalid),
            (Self::PASSWORD, State::Password),
            (Self::DEFAULT, State::Default),
        ]
        .into_iter()
        .filter_map(move |(flag, state)| self.contains(flag).then_some(state))
    }
}
