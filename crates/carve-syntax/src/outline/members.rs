//! Which children of a container make up each of its members.

use tree_sitter::Node;

use super::Span;
use super::build::{Builder, Child, Context};
use super::describe::{describe, own_range};
use crate::language::{Container, Flow, Naming, Role};
use crate::limit::Limit;
use crate::lines;

pub(super) static UNDER_HEADING: Container = Container {
    member: Role::Paragraph,
    flow: Flow::Prose,
    ..Container::WHOLE
};

/// A member that may still take in the ones after it.
struct Heading<'t> {
    node: Node<'t>,
    level: usize,
    body: u32,
}

impl<'t> Builder<'t> {
    pub(super) fn members(
        &mut self,
        children: &[Child<'t>],
        body: u32,
        context: Context<'t>,
    ) -> Result<(), Limit> {
        let Context { layer, .. } = context;
        let mut headings: Vec<Heading> = Vec::new();
        let mut decorators = None;
        // Whether the last member goes on until the next comma.
        let mut is_open = false;
        for &child @ Child { node, .. } in children {
            // Some grammars make a statement of the `;` in `void run() {};`.
            let is_spare = || {
                self.text.get(node.byte_range()) == Some(";")
                    && layer.language.absorbed.contains(&";")
            };
            if (child.is_one_of(layer.language.absorbed) || is_spare()) && self.absorb(node, body) {
                continue;
            }
            let goes_on = is_open && node.kind() != "," && !node.is_extra();
            if (goes_on || child.is_one_of(layer.language.accessors))
                && let Some(&owner) = self.outline.bodies[body as usize].members.last()
            {
                let end = own_range(layer, self.text, node, false).end;
                self.outline.entries[owner as usize].span.end = end as u32;
                self.outside_body(node, Context { owner, ..context })?;
                continue;
            }
            let is_flat = self.outline.bodies[body as usize].container.flat_members;
            is_open = is_flat
                && if node.is_extra() {
                    is_open
                } else {
                    node.is_named()
                };
            let is_blank = self.text.as_bytes()[node.byte_range()]
                .trim_ascii_start()
                .is_empty();
            let rule = layer.rules.rule(node);
            if !node.is_named() || is_blank || rule.comment || self.is_aside(node, body) {
                continue;
            }
            if rule.decorator {
                decorators.get_or_insert(node.start_byte());
                continue;
            }
            let child = Child {
                start: decorators.take(),
                ..child
            };
            let plain = self.outline.bodies[body as usize].container.member;
            let mut description = describe(layer, self.text, node, plain, context.local);
            let level = description
                .definition
                .and_then(|it| (it.level)(description.core));
            headings.truncate(
                headings.partition_point(|open| level.is_none_or(|level| open.level < level)),
            );
            if let Some(name_within) = layer.language.name_within {
                while let Some(open) = headings.last() {
                    if let Some(name) = name_within(open.node, node, self.text) {
                        description.naming = Naming::Name(name.into());
                        break;
                    }
                    headings.pop();
                }
            }
            let home = headings.last().map_or(body, |open| open.body);
            let owner = self.outline.bodies[home as usize].owner;
            let index = self.add(child, description, Some(home), Context { owner, ..context })?;
            let end = self.entry(index).span.end;
            for open in &headings {
                let section = &mut self.outline.bodies[open.body as usize];
                section.inside.end = end;
                self.outline.entries[section.owner as usize].span.end = end;
            }
            if let Some(level) = level {
                let context = Context {
                    owner: index,
                    ..context
                };
                let body = self.add_body(&UNDER_HEADING, Span { start: end, end }, false, context);
                headings.push(Heading { node, level, body });
            } else if let Some(body) = layer.language.name_within.and(self.entry(index).body) {
                headings.push(Heading {
                    node,
                    level: 0,
                    body,
                });
            }
        }
        Ok(())
    }

    /// Whether `node` only stands among the members: the end of one, or a directive in a list.
    fn is_aside(&self, node: Node, body: u32) -> bool {
        let body = &self.outline.bodies[body as usize];
        let is_covered = |&last: &u32| node.start_byte() < self.entry(last).span.range().end;
        node.is_extra()
            && !node.is_error()
            && (body.container.has_commas() || body.members.last().is_some_and(is_covered))
    }

    /// Adds `token` to the member right before it, if there is one.
    fn absorb(&mut self, token: Node, body: u32) -> bool {
        let body = &self.outline.bodies[body as usize];
        let Some(&last) = body.members.last().filter(|_| !body.container.has_commas()) else {
            return false;
        };
        let span = &mut self.outline.entries[last as usize].span;
        let between = self.text.get(span.end as usize..token.start_byte());
        let is_adjacent = between.is_some_and(|it| it.chars().all(lines::is_indent));
        if is_adjacent {
            span.end = token.end_byte() as u32;
        }
        is_adjacent
    }
}
