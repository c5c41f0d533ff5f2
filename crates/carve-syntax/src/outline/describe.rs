//! What one node of the grammar is to a programmer, going by its language's tables.

use std::borrow::Cow;
use std::ops::Range;

use tree_sitter::Node;

use crate::language::{Definition, Hidden, Naming, Role, Standing};
use crate::lines;
use crate::syntax::Layer;

pub(super) struct Description<'t> {
    /// The node inside any wrappers.
    pub core: Node<'t>,
    pub definition: Option<&'static Definition>,
    pub value: Option<Node<'t>>,
    pub naming: Naming<'t>,
    pub standing: Option<Standing>,
    pub role: Role,
}

impl<'t> Description<'t> {
    pub fn plain(core: Node<'t>, role: Role) -> Self {
        Self {
            core,
            definition: None,
            value: None,
            naming: Naming::Nothing,
            standing: None,
            role,
        }
    }

    /// The offset of its name, if that is a slice of `text`.
    pub fn name_start(&self, text: &str) -> Option<usize> {
        let Naming::Name(Cow::Borrowed(name)) = self.naming else {
            return None;
        };
        let offset = name.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
        (offset < text.len()).then_some(offset)
    }
}

/// `plain` is the role of a node that defines nothing. `local` says that it is inside a function.
pub(super) fn describe<'t>(
    layer: &Layer,
    text: &'t str,
    node: Node<'t>,
    plain: Role,
    local: bool,
) -> Description<'t> {
    let core = unwrap(layer, node);
    let Some(definition) = layer.rules.rule(core).definition else {
        return Description::plain(core, plain);
    };
    let value = (definition.value)(core);
    let holds_function = value.is_some_and(|value| layer.rules.rule(value).function);
    let standing = (definition.standing)(core, text);
    let role = (definition.role_of)(core).unwrap_or(definition.role);
    let (naming, role) = match ((definition.name)(core, text), role) {
        (Naming::Name(name), _) if name.is_empty() => (Naming::Nothing, plain),
        // In a function, `Lock held(mutex);` only looks like a prototype.
        _ if local && standing.as_ref().is_some_and(|it| it.is_forward) => (Naming::Nothing, plain),
        (name @ Naming::Name(_), Role::Variable | Role::Key) if holds_function => {
            (name, Role::Function)
        }
        (Naming::Name(_), Role::Variable) if local => (Naming::Nothing, plain),
        (name @ Naming::Name(_), role) => (name, role),
        (other, Role::Function | Role::Class | Role::Section | Role::Variable | Role::Key) => {
            (other, plain)
        }
        (other, role) => (other, role),
    };
    Description {
        core,
        definition: Some(definition),
        value,
        standing: standing.filter(|_| matches!(naming, Naming::Name(_))),
        naming,
        role,
    }
}

/// The one definition that `node` wraps, or `node` itself.
fn unwrap<'t>(layer: &Layer, node: Node<'t>) -> Node<'t> {
    if !layer.rules.rule(node).wrapper {
        return (layer.language.wrapped)(node).unwrap_or(node);
    }
    // Go's `const (…)` is a list even while it has one member.
    let opening = layer
        .rules
        .rule(node)
        .container
        .filter(|it| !it.has_commas())
        .map(|it| it.open);
    if opening.is_some_and(|open| {
        node.children(&mut node.walk())
            .any(|it| open.contains(&it.kind()))
    }) {
        return node;
    }
    let children = (0..node.named_child_count() as u32).filter_map(|at| node.named_child(at));
    let mut wrapped = children.filter(|child| {
        let rule = layer.rules.rule(*child);
        rule.wrapper || rule.definition.is_some()
    });
    match (
        wrapped.next().map(|only| unwrap(layer, only)),
        wrapped.next(),
    ) {
        (Some(core), None) if layer.rules.rule(core).definition.is_some() => core,
        _ => node,
    }
}

/// The ranges of a definition's decorators and of its `export`. If it has no decorators, and they
/// would not come first, their range is empty and at their place.
pub(super) fn leads(layer: &Layer, outer: Node, core: Node) -> [Range<usize>; 2] {
    if outer != core && layer.language.before_decorators.contains(&outer.kind()) {
        let [decorators, export] = leads(layer, core, core);
        return [
            core.start_byte()..decorators.end.max(core.start_byte()),
            export,
        ];
    }
    const DECORATORS: usize = 0;
    const EXPORT: usize = 1;
    let mut leads = [0..0, 0..0];
    // Of the many definitions that have no wrapper, only a few can hold a decorator.
    if outer == core
        && !core.child(0).is_some_and(|first| {
            let rule = layer.rules.rule(first);
            rule.decorator
                || rule.modifiers
                || layer.language.export_keywords.contains(&first.kind())
        })
    {
        return leads;
    }
    let mut current: Option<usize> = None;
    let mut cursor = outer.walk();
    let mut in_core = outer == core;
    let mut in_modifiers = false;
    let mut more = cursor.goto_first_child();
    while more {
        let child = cursor.node();
        let rule = layer.rules.rule(child);
        if let Some(lead) = current {
            leads[lead].end = child.start_byte();
        }
        if !in_core && child.byte_range().contains(&core.start_byte()) {
            (in_core, current) = (child == core, None);
            more = cursor.goto_first_child();
            continue;
        }
        if rule.modifiers && cursor.goto_first_child() {
            in_modifiers = true;
            continue;
        }
        current = match child.kind() {
            _ if rule.decorator => Some(DECORATORS),
            kind if layer.language.export_keywords.contains(&kind) => Some(EXPORT),
            // The flags of `declare -r` go with it.
            _ if rule.comment || !in_core && current == Some(EXPORT) => current,
            _ => break,
        };
        if let Some(lead) = current.filter(|&lead| leads[lead].end == 0) {
            leads[lead] = child.byte_range();
        }
        more = cursor.goto_next_sibling()
            || std::mem::take(&mut in_modifiers)
                && cursor.goto_parent()
                && cursor.goto_next_sibling();
    }
    leads
}

/// `decorators` as the tree has them, put right for the veils over what leads their definition.
/// `before` is the part of its span that lies before its node.
pub(super) fn with_veiled(
    layer: &Layer,
    text: &str,
    mut decorators: Range<usize>,
    before: Range<usize>,
) -> Range<usize> {
    let veil_of = |at: usize, sort: Hidden| layer.veil_at(at).filter(|it| it.hides == sort);
    if veil_of(before.start, Hidden::Decorator).is_some() {
        decorators = before.start..decorators.end.max(before.end);
    }
    if !decorators.is_empty()
        && let Some(last) = lines::skip_space_back(text, decorators.end).checked_sub(1)
        && let Some(keywords) = veil_of(last, Hidden::Lead)
    {
        decorators.end = keywords.range.start.max(decorators.start);
    }
    decorators
}

/// The range of `node` without the white space and comments that grammars leave at its ends.
///
/// A node that `ends_by_indent` keeps the comment on its last line, and those indented under it.
pub(super) fn own_range(
    layer: &Layer,
    text: &str,
    node: Node,
    ends_by_indent: bool,
) -> Range<usize> {
    let mut start =
        lines::skip_space(text, text.floor_char_boundary(node.start_byte())).min(node.end_byte());
    let before = |start| lines::skip_space_back(text, start).checked_sub(1);
    while let Some(veil) = before(start)
        .and_then(|at| layer.veil_at(at))
        .filter(|it| matches!(it.hides, Hidden::Lead | Hidden::Decorator))
    {
        start = veil.range.start;
    }
    let trim = |end: usize| lines::skip_space_back(text, text.ceil_char_boundary(end)).max(start);
    let mut end = trim(node.end_byte());
    let mut comments = Vec::new();
    let may_end_in_comment = |end: usize| {
        let own = &text.as_bytes()[start..end];
        layer
            .language
            .comment_mark
            .is_none_or(|mark| memchr::memrchr2(mark, b'\n', own).is_some_and(|at| own[at] == mark))
    };
    while end > start && may_end_in_comment(end) {
        let last = node.descendant_for_byte_range(end - 1, end).unwrap_or(node);
        // In code without semicolons, one that starts a line guards the statement after it.
        let guards_next = || {
            last.kind() == ";" && lines::starts_line(text, end - 1) && !lines::ends_line(text, end)
        };
        if layer.rules.rule(last).comment {
            comments.push(last.start_byte()..end);
        } else if end - 1 == start || !guards_next() {
            break;
        }
        end = trim(last.start_byte());
    }
    if ends_by_indent && !comments.is_empty() && !lines::on_one_line(text, start, end) {
        let column = |offset| offset - lines::line_start(text, offset);
        let own = comments
            .iter()
            .rev()
            .take_while(|it| column(it.start) > column(start));
        end = own.last().map_or(end, |comment| comment.end);
    }
    start..end
}
