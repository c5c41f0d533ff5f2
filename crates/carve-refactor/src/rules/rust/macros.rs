//! Names inside macros, which are only tokens to the parser.
//!
//! Nothing is expanded. Paths, fields and calls are picked out by the tokens on either side.

use tree_sitter::Node;

use super::{ITEM, Rust};
use crate::facts::{Expr, ExprId, Form, ScopeKind, Space};
use crate::rules::is_among;
use crate::rules::tree::{TreeReader, children, field};
use crate::words::is_word;

const GROUPS: [&str; 2] = ["token_tree", "token_repetition"];

/// The macros whose arguments are known to be plain code.
const STANDARD: &str = "\
    assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne eprint eprintln \
    format format_args matches panic print println thread_local todo unreachable vec write writeln";

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Code,
    /// Of a macro that may do anything with them.
    Arguments,
    Attribute,
}

fn stands_alone(before: &str, after: &str) -> bool {
    let is_separator = |token| matches!(token, "," | ";" | "=>");
    (is_separator(before) || matches!(before, "(" | "[" | "{"))
        && (is_separator(after) || matches!(after, ")" | "]" | "}" | "<"))
}

impl Rust<'_> {
    pub(super) fn macro_definition(&mut self, node: Node) {
        self.declare(field(node, "name"), Space::MACRO, ExprId::UNKNOWN);
        // What is not in sight here may be where the macro is used.
        let outer = self.out.enter(ScopeKind::Block);
        self.out.import_all(self.out.scope, ExprId::UNKNOWN);
        let bodies = children(node)
            .into_iter()
            .filter_map(|rule| field(rule, "right"));
        bodies.for_each(|body| self.tokens(body, None, Setting::Code));
        self.out.scope = outer;
    }

    pub(super) fn macro_invocation(&mut self, node: Node) -> ExprId {
        field(node, "macro")
            .iter()
            .for_each(|&it| _ = self.path(it, Space::MACRO));
        let groups = children(node)
            .into_iter()
            .filter(|it| GROUPS.contains(&it.kind()));
        let name = field(node, "macro").map_or("", |it| self.text(it));
        let setting = match is_among(STANDARD, name) {
            true => Setting::Code,
            false => Setting::Arguments,
        };
        groups.for_each(|group| self.tokens(group, None, setting));
        ExprId::UNKNOWN
    }

    pub(super) fn attribute_tokens(&mut self, group: Node) {
        self.tokens(group, None, Setting::Attribute);
    }

    /// `structure` is the type whose name stands before a group in braces.
    fn tokens(&mut self, group: Node, structure: Option<ExprId>, setting: Setting) {
        let in_attribute = setting == Setting::Attribute;
        let tokens: Vec<_> = (group
            .children(&mut group.walk())
            .filter(|it| !it.is_extra()))
        .collect();
        let text = self.text;
        let token = |at: usize| tokens.get(at).map_or("", |it| &text[it.byte_range()]);
        let mut last = ExprId::UNKNOWN;
        for (at, &node) in tokens.iter().enumerate() {
            let (before, after) = (token(at.wrapping_sub(1)), token(at + 1));
            let is_item = matches!(before, "{" | ",") && token(0) == "{";
            last = match node.kind() {
                "." | "::" => last,
                "token_tree" if token(at).starts_with('(') => {
                    let is_call = before.ends_with(is_word) && !in_attribute;
                    self.tokens(node, None, if is_call { Setting::Code } else { setting });
                    self.out.add(Expr::Call(last))
                }
                "token_tree" | "token_repetition" => {
                    let is_type =
                        before.starts_with(char::is_uppercase) && token(at).starts_with('{');
                    self.tokens(node, is_type.then_some(last), setting);
                    ExprId::UNKNOWN
                }
                "string_literal" if !in_attribute => self.format_arguments(node),
                "metavariable" if token(at) == "$crate" => {
                    self.out.add(self.out.lookup("crate", 0, Space::TYPE))
                }
                "identifier" | "self" | "super" | "crate" => {
                    let space = match after {
                        "!" => Space::MACRO,
                        "::" if token(at + 2) != "<" => Space::TYPE,
                        _ => ITEM,
                    };
                    let is_option =
                        in_attribute && before != "=" && !token(at).starts_with(char::is_uppercase);
                    match (before, after, structure) {
                        ("::", ..) => self.member(last, Some(node), space),
                        (".", ..) if after.starts_with('(') || after == "::" => {
                            self.member(last, Some(node), Space::METHOD)
                        }
                        (".", ..) => self.member(last, Some(node), Space::FIELD),
                        _ if is_option && after != "::" || matches!(before, "'" | "#" | "$") => {
                            ExprId::UNKNOWN
                        }
                        // It may be a method of a trait, or stand in for an item.
                        ("fn", ..) => self.member(ExprId::UNKNOWN, Some(node), Space::VALUE),
                        (_, ":", _) if is_item => self.member(
                            structure.unwrap_or(ExprId::UNKNOWN),
                            Some(node),
                            Space::FIELD,
                        ),
                        (_, "," | "}", Some(structure))
                            if is_item && token(at).starts_with(char::is_lowercase) =>
                        {
                            self.shorthand(structure, node);
                            ExprId::UNKNOWN
                        }
                        _ if token(at) == "self" && after != "::" => self.name(node, Space::VALUE),
                        _ if setting == Setting::Arguments && stands_alone(before, after) => {
                            self.argument(node)
                        }
                        _ => self.name(node, space),
                    }
                }
                _ => ExprId::UNKNOWN,
            };
        }
    }

    /// A macro may put a bare name anywhere: after a dot, in a path, or in a definition.
    fn argument(&mut self, name: Node) -> ExprId {
        self.out.form = Form::Quoted;
        self.name(name, ITEM);
        self.member(
            ExprId::UNKNOWN,
            Some(name),
            ITEM | Space::FIELD | Space::METHOD,
        );
        self.out.form = Form::Plain;
        ExprId::UNKNOWN
    }

    /// The constants in `"{LIMIT} or {LIMIT:?}"`.
    fn format_arguments(&mut self, string: Node) -> ExprId {
        let text = self.text(string);
        for (at, _) in text.match_indices('{') {
            let rest = &text[at + 1..];
            let name = &rest[..rest.find(|c| !is_word(c)).unwrap_or(0)];
            let is_escaped = text[..at]
                .bytes()
                .rev()
                .take_while(|&it| it == b'{')
                .count()
                % 2
                == 1;
            if name.starts_with(char::is_uppercase)
                && rest[name.len()..].starts_with(['}', ':'])
                && !is_escaped
            {
                let start = string.start_byte() + at + 1;
                (self.out).name(name, (start..start + name.len()).into(), Space::VALUE);
            }
        }
        ExprId::FOREIGN
    }
}
