//! The kinds of node whose children are members, and how those are set apart.

use tree_sitter::Node;

use super::{Kinds, Role, end_before, has_several};

/// Kinds whose children, or a run of them, are members that can be inserted and deleted.
#[derive(Clone, Copy)]
pub(crate) struct Container {
    pub kinds: Kinds,
    /// The members follow the first child of one of these kinds. If empty, they start at once.
    pub open: Kinds,
    /// The offset at which the opening ends, where no one kind marks it.
    pub open_at: Option<fn(Node) -> Option<usize>>,
    /// They stop at a child of one of these kinds.
    pub until: Kinds,
    /// The offset at which they stop, where no kind marks it.
    pub until_at: Option<fn(Node) -> Option<usize>>,
    /// Children that extend the opening, like a YAML anchor.
    pub header: Kinds,
    /// If not empty, a node with any other member is no container.
    pub only: Kinds,
    pub separator: Separator,
    pub shape: Shape,
    pub flow: Flow,
    /// The role of a member that is no definition.
    pub member: Role,
    /// What stands in for the last member, where there must be one.
    pub filler: Option<&'static str>,
    /// Whether an empty one gives its first member a line of its own.
    pub opens_up: bool,
    /// Whether a last member on a line of its own has a comma, where no other shows it.
    pub trailing_comma: bool,
    /// Whether a member is all the children between two commas, and not one node.
    pub flat_members: bool,
    /// Whether what is inserted into a file goes in here, if this holds the rest of the file.
    pub wraps_file: bool,
    /// A second run of members after this one, like the methods of an enum.
    pub then: Option<&'static Container>,
    /// Gets the node, and whether it is the value of a named node.
    pub when: fn(Node, bool) -> bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Separator {
    Line,
    /// A line break, or `;` within a line.
    Semicolon,
    Comma,
    /// A comma, which a lone member needs too.
    TupleComma,
    /// Each member ends in its own `;` or `,`, or in neither, as the others do.
    Either,
    /// Each member ends in its own comma, or in a block.
    CommaOrBlock,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A closing token ends it.
    Closed,
    /// Indentation ends it.
    Indented,
    /// Indentation ends it, and the first member may share the opening's line, as after `- `.
    Hanging,
    /// The next header ends it, and its members are not indented.
    Flat,
}

/// What holds the members of a file or an error, where no table names a container.
pub(crate) static PLAIN: Container = Container::WHOLE;

impl Container {
    pub const WHOLE: Self = Self {
        kinds: &[],
        open: &[],
        open_at: None,
        until: &[],
        until_at: None,
        header: &[],
        only: &[],
        separator: Separator::Line,
        shape: Shape::Flat,
        flow: Flow::Code,
        member: Role::Statement,
        filler: None,
        opens_up: true,
        trailing_comma: false,
        flat_members: false,
        wraps_file: false,
        then: None,
        when: |_, _| true,
    };

    pub const fn between(kinds: Kinds, open: Kinds, until: Kinds) -> Self {
        Self {
            kinds,
            open,
            until,
            shape: Shape::Closed,
            ..Self::WHOLE
        }
    }

    pub const fn braces(kinds: Kinds) -> Self {
        Self::between(kinds, &["{"], &["}"])
    }

    /// Brackets of any sort around members with commas between them.
    pub const fn list(kinds: Kinds, member: Role) -> Self {
        let brackets = Self::between(kinds, &["{", "[", "("], &["}", "]", ")"]);
        Self {
            separator: Separator::Comma,
            member,
            ..brackets
        }
    }

    /// The statements under a `case` label.
    pub const fn case(kinds: Kinds) -> Self {
        Self {
            shape: Shape::Indented,
            ..Self::between(kinds, &[":"], &[])
        }
    }

    /// The names in `int a, b;`, which its `declarator` field holds. A lone one is the statement's.
    pub const fn declarators(kinds: Kinds) -> Self {
        Self {
            open_at: Some(|node| end_before(node.child_by_field_name("declarator"))),
            separator: Separator::Comma,
            when: |node, _| has_several(node, "declarator"),
            ..Self::between(kinds, &[], &[";"])
        }
    }

    pub fn has_commas(&self) -> bool {
        matches!(self.separator, Separator::Comma | Separator::TupleComma)
    }
}

/// How white space between members matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    Code,
    /// Between members on one line it is content.
    Markup,
    /// Blank lines separate blocks, and a heading takes in whatever follows it.
    Prose,
}
