//! The vocabulary in which a language describes itself.

use std::ops::Range;

use tree_sitter::Node;

use super::{Container, Definition, Grammar, Veil};
use crate::check::Problem;
use crate::limit::Limit;

pub(super) type Kinds = &'static [&'static str];

/// The `governors` of the languages that took their statements from C.
pub(super) const C_GOVERNORS: Kinds = &[
    "if_statement",
    "if_expression",
    "else_clause",
    "else_if_clause",
    "while_statement",
    "do_statement",
    "for_statement",
    "for_in_statement",
    "for_range_loop",
    "enhanced_for_statement",
    "foreach_statement",
    "using_statement",
    "lock_statement",
    "labeled_statement",
];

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
    /// Kinds that hold one statement without braces, as in `if (done) return;`.
    pub(crate) governors: Kinds,
    /// Kinds that only group definitions under a name.
    pub(crate) namespaces: Kinds,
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
    /// Whether the grammar takes all that follows an `#else` for one token.
    pub(crate) skips_else_branches: bool,
    pub(crate) comments: Kinds,
    /// How comments start that belong to the definition below, even across blank lines.
    pub(crate) bound_comments: Kinds,
    /// How comments start that never belong to the definition below.
    pub(crate) free_comments: Kinds,
    /// A byte that the last line of every comment has. It spares looking for one.
    pub(crate) comment_mark: Option<u8>,
    pub(crate) identifiers: Kinds,
    pub(crate) strings: Kinds,
    /// Kinds in which a string is a quoted type.
    pub(crate) annotations: Kinds,
    /// Short words for the IDs of unnamed nodes, by kind.
    pub(crate) labels: &'static [(&'static str, &'static str)],
    /// Whether a container can stand deep inside an expression. If not, the outline skips them.
    pub(crate) nests_in_expressions: bool,
    /// A container deep inside an expression has one of these bytes. It spares looking for one.
    pub(crate) body_marks: Option<[u8; 3]>,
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
    /// Whether a tree with no error needs the mask all the same.
    pub(crate) is_misread: fn(Node) -> bool,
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
        governors: &[],
        namespaces: &[],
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
        skips_else_branches: false,
        comments: &["comment"],
        bound_comments: &[],
        free_comments: &[],
        comment_mark: None,
        identifiers: &[],
        strings: &[],
        annotations: &[],
        labels: &[],
        nests_in_expressions: true,
        body_marks: None,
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
        is_misread: |_| false,
        veils: |_| Vec::new(),
        check: Check::Strict(|_| Vec::new()),
        may_define: |_, sightings| sightings.offsets.next().is_some(),
    };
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

pub(crate) enum Check {
    /// A parser that is stricter than the grammar and has the last word.
    Strict(fn(&str) -> Vec<Problem>),
    /// What is wrong with one node, over and above the grammar's own errors.
    Tree(fn(Node, &str) -> Option<Problem>),
    /// Likewise, but any text is valid, so the grammar's errors are only its own.
    Lenient(fn(Node, &str) -> Option<Problem>),
}
