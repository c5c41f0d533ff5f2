//! The kinds of member that have a name, and how they are addressed.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::{Kinds, name_from};

/// What a node is to a programmer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    File,
    Function,
    Class,
    /// A named block that is not code: a heading, a table, a CSS rule, a template block.
    Section,
    /// Named at module or class level only.
    Variable,
    /// A key, a field, or an element with an `id`.
    Key,
    /// An item of a list in a data file. It has no name, but its keys are its own.
    Item,
    Statement,
    /// An item of a list in code.
    Element,
    Paragraph,
    /// Literal text in markup, which merges with the text beside it.
    Text,
    Clause,
    /// Any other node of the grammar.
    Part,
}

impl Role {
    /// Whether blank lines usually set it apart.
    pub(crate) fn is_spaced(self) -> bool {
        matches!(
            self,
            Self::Function | Self::Class | Self::Section | Self::Paragraph
        )
    }
}

pub(crate) enum Naming<'t> {
    Name(Cow<'t, str>),
    /// No name, but a better word for it than its kind.
    Label(Cow<'t, str>),
    Nothing,
}

/// Kinds of member that have a name or a role.
#[derive(Clone, Copy)]
pub(crate) struct Definition {
    pub kinds: Kinds,
    pub role: Role,
    pub name: for<'t> fn(Node, &'t str) -> Naming<'t>,
    /// The child that holds its value.
    pub value: for<'t> fn(Node<'t>) -> Option<Node<'t>>,
    /// For a heading: it holds the members after it, up to one of this level or a lower one.
    pub level: fn(Node) -> Option<usize>,
    /// Whether the name is unique in its file, so that an ID may leave out its ancestors.
    pub unique: bool,
    /// Its role, for a kind that can have more than the one.
    pub role_of: fn(Node) -> Option<Role>,
    /// What its ID needs besides its name.
    pub standing: fn(Node, &str) -> Option<Standing>,
}

/// How a definition is addressed, where that is not just by what surrounds it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Standing {
    /// The path of the type that it belongs to but stands outside of, like a Go receiver.
    pub qualifier: Option<Box<str>>,
    /// Another name that finds it.
    pub alias: Option<Box<str>>,
    pub home: Home,
    /// Whether it only announces a definition, like a C prototype.
    pub is_forward: bool,
}

/// Whose members the definitions inside a definition are.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Home {
    #[default]
    Own,
    /// Of every block with its name, as in a namespace.
    Shared,
    /// Of the type with this path, as in an `impl`.
    Type(Box<str>),
    /// Of the definition around it, as in a companion object.
    Outer,
}

impl Standing {
    pub fn qualified(qualifier: &str) -> Self {
        Self {
            qualifier: (!qualifier.is_empty()).then(|| qualifier.into()),
            ..Self::default()
        }
    }

    pub fn with_home(home: Home) -> Self {
        Self {
            home,
            ..Self::default()
        }
    }
}

impl Definition {
    /// Named by its `name` field.
    pub const fn new(kinds: Kinds, role: Role) -> Self {
        Self {
            kinds,
            role,
            name: |node, text| name_from(node.child_by_field_name("name"), text),
            value: |node| node.child_by_field_name("value"),
            level: |_| None,
            unique: false,
            role_of: |_| None,
            standing: |_, _| None,
        }
    }

    /// A block that can be opened again under the same name.
    pub const fn namespace(kinds: Kinds) -> Self {
        Self {
            standing: |_, _| Some(Standing::with_home(Home::Shared)),
            ..Self::new(kinds, Role::Class)
        }
    }

    pub const fn unnamed(kinds: Kinds, role: Role) -> Self {
        Self {
            name: |_, _| Naming::Nothing,
            ..Self::new(kinds, role)
        }
    }
}
