//! The vocabulary in which a language describes itself.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use tree_sitter::Node;
use tree_sitter_language::LanguageFn;

use super::read::{end_before, has_several, name_from};
use crate::check::Problem;
use crate::limit::Limit;

type Kinds = &'static [&'static str];

/// Everything that shared code knows about one language.
pub struct Language {
    pub(crate) name: &'static str,
    /// The language of which it is a dialect.
    pub(crate) family: Option<&'static str>,
    pub(crate) extensions: Kinds,
    /// The programs that run it, as a shebang names them, without a version.
    pub(crate) interpreters: Kinds,
    /// Takes a file, given its path and text, whatever its extension.
    pub(crate) claims: fn(&str, &str) -> bool,
    pub(crate) grammar: Option<&'static Grammar>,

    pub(crate) definitions: &'static [Definition],
    pub(crate) containers: &'static [Container],
    /// Kinds that hold one definition and are part of its span, like `export`.
    pub(crate) wrappers: Kinds,
    /// The definition that a node wraps, where its kind alone does not tell.
    pub(crate) wrapped: for<'t> fn(Node<'t>) -> Option<Node<'t>>,
    /// Kinds whose children count as their parent's, like a Python block.
    pub(crate) transparent: Kinds,
    /// Parts of a statement with a body of their own, like `else`.
    pub(crate) clauses: Kinds,
    /// Kinds whose `else` is a bare token. It makes a clause of everything after it.
    pub(crate) conditionals: Kinds,
    /// Kinds inside which a variable is local, and so has no name.
    pub(crate) functions: Kinds,
    /// They may stand inside their definition or right before it.
    pub(crate) decorators: Kinds,
    /// Wrappers that come before the decorators, like `template <…>`.
    pub(crate) before_decorators: Kinds,
    /// Kinds that hold a definition's decorators along with keywords like `public`.
    pub(crate) modifiers: Kinds,
    pub(crate) export_keywords: Kinds,
    /// Tokens that belong to the member before them, though the grammar leaves them outside.
    pub(crate) absorbed: Kinds,
    /// Likewise, but they hold code and may be on a later line, like a Kotlin getter.
    pub(crate) accessors: Kinds,
    /// Kinds that need a `;` before another member can follow.
    pub(crate) terminated: Kinds,
    /// Whether a statement that ends in `}` needs no `;` before the next on its line.
    pub(crate) terminates_with_brace: bool,
    /// Whether a lone string must stay first, like a docstring or `'use strict'`.
    pub(crate) string_prologue: bool,
    /// How other members start that must stay first.
    pub(crate) prologue: Kinds,
    /// Members that do not share the indentation of the others, like `public:`.
    pub(crate) outdented: Kinds,
    /// How a line starts that may stay at column 0 in indented code.
    pub(crate) directives: Kinds,
    pub(crate) comments: Kinds,
    /// How comments start that belong to the definition below, even across blank lines.
    pub(crate) bound_comments: Kinds,
    /// How comments start that never belong to the definition below.
    pub(crate) free_comments: Kinds,
    /// The byte that starts every comment, if each ends with its line. It spares looking for one.
    pub(crate) comment_mark: Option<u8>,
    pub(crate) identifiers: Kinds,
    pub(crate) strings: Kinds,
    /// Kinds in which a string is a quoted type.
    pub(crate) annotations: Kinds,
    /// Short words for the IDs of unnamed nodes, by kind.
    pub(crate) labels: &'static [(&'static str, &'static str)],
    /// Whether a container can stand deep inside an expression. If not, the outline skips them.
    pub(crate) nests_in_expressions: bool,
    /// Whether `a.b` and `a::b` name the same thing.
    pub(crate) dotted_names: bool,
    /// Whether a type's methods stand outside it.
    pub(crate) methods_stand_apart: bool,
    /// Whether a word can go on past a `\` and a line break, as in a shell.
    pub(crate) continues_words: bool,
    /// One level, for a file that shows none. `None` if tabs and spaces are content.
    pub(crate) indent: Option<&'static str>,
    /// Blank lines between top-level definitions, for a file that shows none.
    pub(crate) top_level_gap: usize,

    /// What re-indenting does to the lines inside a node that is not plain code.
    pub(crate) interior: fn(Node, &str) -> Option<Interior>,
    /// Whether white space is data at an offset, for a reason that the tree does not show.
    pub(crate) is_preformatted: fn(&str, usize) -> bool,
    /// The name of a member within an earlier one that it continues, though the grammar has them
    /// side by side.
    pub(crate) name_within: Option<NameWithin>,
    /// Whether the blank lines after this node are part of its value.
    pub(crate) takes_blank_lines: fn(Node, &str) -> bool,
    /// Whether the grammar put what follows this node inside it, after its first child.
    pub(crate) swallows: fn(Node, &str) -> bool,
    /// A member's range, if that is more than its node's, as with a here-document.
    pub(crate) extent: fn(Node, &str) -> Option<Range<usize>>,
    /// Code of another language inside this node, and the child that holds it.
    pub(crate) embedded: Option<Embedder>,
    /// Refuses text that would crash the grammar. `Ok(false)` if it can only be read as text.
    pub(crate) screen: fn(&str) -> Result<bool, Limit>,
    /// Whether the grammar misreads a last line that has no line break.
    pub(crate) needs_final_newline: bool,
    /// Rewrites valid text that the grammar misreads, keeping every offset.
    pub(crate) mask: Option<fn(&str, &mut [u8])>,
    /// The parts of a text that the grammar must not see as they are, in order. Unlike a mask, they
    /// apply even if it finds no error.
    pub(crate) veils: fn(&str) -> Vec<Veil>,
    pub(crate) check: Check,
    pub(crate) may_define: fn(&str, super::Sightings) -> bool,
}

type NameWithin = fn(Node, Node, &str) -> Option<String>;
type Embedder = for<'t> fn(Node<'t>, &str) -> Option<(&'static Language, Node<'t>)>;

impl Language {
    pub(super) const BASE: Self = Self {
        name: "",
        family: None,
        extensions: &[],
        interpreters: &[],
        claims: |_, _| false,
        grammar: None,
        definitions: &[],
        containers: &[],
        wrappers: &[],
        wrapped: |_| None,
        transparent: &[],
        clauses: &[],
        conditionals: &[],
        functions: &[],
        decorators: &[],
        before_decorators: &[],
        modifiers: &[],
        export_keywords: &[],
        absorbed: &[],
        accessors: &[],
        terminated: &[],
        terminates_with_brace: false,
        string_prologue: false,
        prologue: &[],
        outdented: &[],
        directives: &[],
        comments: &["comment"],
        bound_comments: &[],
        free_comments: &[],
        comment_mark: None,
        identifiers: &[],
        strings: &[],
        annotations: &[],
        labels: &[],
        nests_in_expressions: true,
        dotted_names: false,
        methods_stand_apart: false,
        continues_words: true,
        indent: Some("  "),
        top_level_gap: 1,
        interior: |_, _| None,
        is_preformatted: |_, _| false,
        name_within: None,
        takes_blank_lines: |_, _| false,
        swallows: |_, _| false,
        extent: |_, _| None,
        embedded: None,
        screen: |_| Ok(true),
        needs_final_newline: false,
        mask: None,
        veils: |_| Vec::new(),
        check: Check::Strict(|_| Vec::new()),
        may_define: |_, sightings| sightings.offsets.next().is_some(),
    };

    /// The tables above, indexed by the grammar's kind numbers.
    pub(crate) fn loaded(&'static self) -> Option<&'static Loaded> {
        let grammar = self.grammar?;
        Some(
            grammar
                .loaded
                .get_or_init(|| Loaded::new(self, grammar.load.into())),
        )
    }
}

/// The rows of `first` and then those of `second`, for a language that builds on another.
macro_rules! joined {
    ($first:expr, $second:expr $(,)?) => {
        &const {
            let mut rows = [$first[0]; $first.len() + $second.len()];
            let (first, second) = rows.split_at_mut($first.len());
            first.copy_from_slice($first);
            second.copy_from_slice($second);
            rows
        }
    };
}
pub(super) use joined;

/// A grammar that is loaded on first use.
pub(crate) struct Grammar {
    load: LanguageFn,
    loaded: OnceLock<Loaded>,
}

impl Grammar {
    pub const fn new(load: LanguageFn) -> Self {
        let loaded = OnceLock::new();
        Self { load, loaded }
    }
}

pub(crate) struct Loaded {
    pub grammar: tree_sitter::Language,
    rules: Vec<Rule>,
}

/// What the tables say about one kind.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rule {
    pub definition: Option<&'static Definition>,
    pub container: Option<&'static Container>,
    pub wrapper: bool,
    pub transparent: bool,
    pub clause: bool,
    pub conditional: bool,
    pub function: bool,
    pub decorator: bool,
    pub modifiers: bool,
    pub comment: bool,
}

impl Loaded {
    fn new(language: &'static Language, grammar: tree_sitter::Language) -> Self {
        let rule = |id| {
            let kind = grammar
                .node_kind_for_id(id)
                .filter(|_| grammar.node_kind_is_named(id))?;
            Some(Rule {
                definition: language
                    .definitions
                    .iter()
                    .find(|it| it.kinds.contains(&kind)),
                container: language
                    .containers
                    .iter()
                    .find(|it| it.kinds.contains(&kind)),
                wrapper: language.wrappers.contains(&kind),
                transparent: language.transparent.contains(&kind),
                clause: language.clauses.contains(&kind),
                conditional: language.conditionals.contains(&kind),
                modifiers: language.modifiers.contains(&kind),
                function: language.functions.contains(&kind),
                decorator: language.decorators.contains(&kind),
                comment: language.comments.contains(&kind),
            })
        };
        let ids = 0..grammar.node_kind_count() as u16;
        let rules = ids.map(|id| rule(id).unwrap_or_default()).collect();
        Self { grammar, rules }
    }

    pub fn rule(&self, node: Node) -> Rule {
        // Only the kind ERROR lies past the table. Definitions inside one are still listed.
        let error = Rule {
            container: Some(&Container::WHOLE),
            ..Rule::default()
        };
        self.rules
            .get(usize::from(node.kind_id()))
            .copied()
            .unwrap_or(error)
    }

    pub fn kind(&self, id: u16) -> &str {
        self.grammar.node_kind_for_id(id).unwrap_or("ERROR")
    }
}

/// What a node is to a programmer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

/// How white space between members matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    Code,
    /// Between members on one line it is content.
    Markup,
    /// Blank lines separate blocks, and a heading takes in whatever follows it.
    Prose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interior {
    Code,
    /// Not code, but indented with it: a docstring, a block comment.
    Moves,
    /// A line that starts with a comment. It moves too.
    Comment,
    /// White space is data.
    Verbatim,
}

/// Valid code that the grammar cannot read, like a C macro among the words of a declaration.
#[derive(Debug, Clone)]
pub(crate) struct Veil {
    pub range: Range<usize>,
    /// What the grammar sees at its start. It sees the rest as spaces.
    pub shown: &'static str,
    pub hides: Hidden,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hidden {
    Code,
    /// The start of the member after it.
    Lead,
    /// Likewise, and one of its decorators.
    Decorator,
    Comment,
}

impl Veil {
    pub fn new(range: Range<usize>, shown: &'static str) -> Self {
        let hides = Hidden::Code;
        Self {
            range,
            shown,
            hides,
        }
    }

    pub fn draw(&self, text: &mut [u8]) {
        let shown = self.shown.bytes().chain(std::iter::repeat(b' '));
        let hidden = text[self.range.clone()].iter_mut();
        hidden.zip(shown).for_each(|(byte, shown)| *byte = shown);
    }
}

pub(crate) enum Check {
    /// A parser that is stricter than the grammar and has the last word.
    Strict(fn(&str) -> Vec<Problem>),
    /// What is wrong with one node, over and above the grammar's own errors.
    Tree(fn(Node, &str) -> Option<Problem>),
    /// Likewise, but any text is valid, so the grammar's errors are only its own.
    Lenient(fn(Node, &str) -> Option<Problem>),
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
#[derive(Debug, Default)]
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
#[derive(Debug, Default, PartialEq, Eq)]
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
