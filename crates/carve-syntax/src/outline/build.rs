//! Builds an outline from syntax trees, the same way for every language.

use std::ops::Range;

use tree_sitter::Node;

use super::describe::{Description, describe, leads, own_range, with_veiled};
use super::{BodyEntry, Entry, Outline, Span};
use crate::language::{Container, Flow, Language, Naming, PLAIN, Role, Shape};
use crate::limit::{Limit, NESTING_LIMIT};
use crate::syntax::{Layer, Syntax, with_deep_stack};

impl Outline {
    pub fn build(language: &'static Language, text: &str, syntax: &Syntax) -> Result<Self, Limit> {
        let kind = syntax
            .layers
            .first()
            .map_or(0, |layer| layer.root().kind_id());
        let file = Entry {
            language,
            word: None,
            named: false,
            name_start: None,
            standing: None,
            unique: false,
            role: Role::File,
            kind,
            outer_kind: kind,
            depth: 0,
            span: (0..text.len()).into(),
            decorators: Span::default(),
            export: Span::default(),
            parent: 0,
            subtree_end: 1,
            member_of: None,
            body: None,
        };
        let outline = Self {
            entries: vec![file],
            bodies: Vec::new(),
        };
        let mut builder = Builder {
            text,
            syntax,
            outline,
            distances: Vec::new(),
        };
        if let Some(layer) = syntax.layers.first() {
            with_deep_stack(|| builder.layer(layer, 0))?;
        }
        let mut outline = builder.outline;
        for index in (1..outline.entries.len()).rev() {
            let Entry {
                parent,
                subtree_end,
                ..
            } = outline.entries[index];
            let parent = &mut outline.entries[parent as usize];
            parent.subtree_end = parent.subtree_end.max(subtree_end);
        }
        outline.entries.shrink_to_fit();
        Ok(outline)
    }
}

pub(super) struct Builder<'t> {
    pub text: &'t str,
    syntax: &'t Syntax,
    pub outline: Outline,
    /// For each body, how far down in its owner it lies. The nearest is the owner's own.
    distances: Vec<usize>,
}

/// On whose behalf a node is looked into.
#[derive(Clone, Copy)]
pub(super) struct Context<'t> {
    pub layer: &'t Layer,
    pub owner: u32,
    pub value: Option<Node<'t>>,
    pub distance: usize,
    pub local: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Child<'t> {
    pub node: Node<'t>,
    /// Where the decorators before it start.
    pub start: Option<usize>,
    /// Where it really ends, if the grammar put what follows inside it.
    pub end: Option<usize>,
}

impl<'t> From<Node<'t>> for Child<'t> {
    fn from(node: Node<'t>) -> Self {
        let (start, end) = (None, None);
        Self { node, start, end }
    }
}

impl Child<'_> {
    pub(super) fn is_one_of(&self, kinds: &[&str]) -> bool {
        !kinds.is_empty() && kinds.contains(&self.node.kind())
    }
}

impl<'t> Builder<'t> {
    fn layer(&mut self, layer: &'t Layer, owner: u32) -> Result<(), Limit> {
        let root = layer.root();
        let context = Context {
            layer,
            owner,
            value: None,
            distance: 0,
            local: false,
        };
        let first_body = self.outline.bodies.len();
        if layer.rules.rule(root).container.is_some() {
            self.look_into(root, context)?;
        } else {
            root.children(&mut root.walk())
                .try_for_each(|child| self.look_into(child, context))?;
        }
        if self.outline.bodies.len() == first_body {
            self.add_body(&PLAIN, layer.range.clone().into(), false, context);
        }
        Ok(())
    }

    /// Finds the bodies and clauses in `node`.
    pub(super) fn look_into(
        &mut self,
        node: Node<'t>,
        mut context: Context<'t>,
    ) -> Result<(), Limit> {
        let rule = context.layer.rules.rule(node);
        context.local |= rule.function;
        let is_value = context.value == Some(node);
        if is_value {
            context.distance = 0;
        }
        let is_named_value = is_value && self.entry(context.owner).named;
        if let Some(container) = rule.container.filter(|it| (it.when)(node, is_named_value))
            && self.container(
                node,
                &self.children(context.layer, node),
                container,
                context,
            )?
        {
            return Ok(());
        }
        if rule.conditional {
            return self.beside_body(node, &self.children(context.layer, node), context);
        }
        if !context.layer.language.nests_in_expressions && !node.has_error() {
            // Most statements end here, without a look at their children.
            let value = context
                .value
                .filter(|value| !is_value && value.start_byte() >= node.start_byte());
            return value
                .into_iter()
                .try_for_each(|value| self.outside_body(value, context));
        }
        node.children(&mut node.walk())
            .try_for_each(|child| self.outside_body(child, context))
    }

    pub(super) fn outside_body(
        &mut self,
        node: Node<'t>,
        mut context: Context<'t>,
    ) -> Result<(), Limit> {
        if context.layer.rules.rule(node).clause {
            self.leave_clause(node, &mut context);
            let description = describe(context.layer, self.text, node, Role::Clause, context.local);
            return self.add(node.into(), description, None, context).map(drop);
        }
        if node.child_count() > 0 && self.may_hold_bodies(node, context) {
            context.distance += 1;
            self.look_into(node, context)?;
        }
        Ok(())
    }

    fn may_hold_bodies(&self, node: Node, context: Context) -> bool {
        let Layer {
            language, rules, ..
        } = context.layer;
        if context.value == Some(node) || node.is_error() {
            return true;
        }
        let range = node.byte_range();
        let is_marked = |[first, second, third]: [u8; 3]| {
            memchr::memchr3(first, second, third, &self.text.as_bytes()[range.clone()]).is_some()
                || rules.rule(node).container.is_some()
                || context.value.is_some_and(|it| range.contains(&it.start_byte()))
                // The `if` after an `else` may have clauses, and no braces.
                || self.entry(context.owner).role == Role::Clause
        };
        language.nests_in_expressions && language.body_marks.is_none_or(is_marked)
    }

    /// False if `children`, which are `node`'s, turn out to hold no body.
    pub(super) fn container(
        &mut self,
        node: Node<'t>,
        children: &[Child<'t>],
        container: &'static Container,
        context: Context<'t>,
    ) -> Result<bool, Limit> {
        let Context { layer, .. } = context;
        let is_comment = |child: &Child| layer.rules.rule(child.node).comment;
        let first = match (container.open_at, container.open) {
            (Some(open_at), _) => {
                open_at(node).map(|open| children.partition_point(|it| it.node.start_byte() < open))
            }
            (None, []) => Some(0),
            (None, open) => children
                .iter()
                .position(|it| it.is_one_of(open))
                .map(|opening| opening + 1),
        };
        let Some(mut first) = first else {
            return Ok(false);
        };
        let header = children[first..]
            .iter()
            .take_while(|it| is_comment(it) || it.is_one_of(container.header));
        first += header
            .enumerate()
            .filter(|(_, it)| !is_comment(it))
            .last()
            .map_or(0, |(at, _)| at + 1);
        let limit = container.until_at.and_then(|until_at| until_at(node));
        let stop = children[first..].iter().position(|it| {
            it.is_one_of(container.until) || limit.is_some_and(|at| at <= it.node.start_byte())
        });
        let (before, rest) = children.split_at(first);
        let (inside, after) = rest.split_at(stop.unwrap_or(rest.len()));
        let is_foreign = |it: &Child| {
            it.node.is_named()
                && !is_comment(it)
                && !it.node.is_error()
                && !it.is_one_of(container.only)
        };
        if !container.only.is_empty() && inside.iter().any(is_foreign) {
            return Ok(false);
        }

        let owner = self.entry(context.owner);
        let bounds = match owner.role == Role::File || owner.language != layer.language {
            true => layer.range.clone(),
            false => {
                let end = (layer.language.extent)(node, self.text)
                    .unwrap_or(node.byte_range())
                    .end;
                node.start_byte().max(owner.span.start as usize)..end.min(owner.span.end as usize)
            }
        };
        let open = before.last().map_or(bounds.start, |it| it.node.end_byte());
        let close = after
            .first()
            .map_or(bounds.end, |it| it.node.start_byte())
            .min(limit.unwrap_or(usize::MAX))
            .max(open);
        before
            .iter()
            .try_for_each(|child| self.outside_body(child.node, context))?;
        let closed = container.shape == Shape::Closed && !after.is_empty();
        let body = self.add_body(container, (open..close).into(), closed, context);
        self.members(inside, body, context)?;
        let second = Context {
            distance: context.distance + 1,
            ..context
        };
        match container.then {
            Some(then) if self.container(node, after, then, second)? => {}
            _ => self.beside_body(node, after, context)?,
        }
        Ok(true)
    }

    fn children(&self, layer: &Layer, node: Node<'t>) -> Vec<Child<'t>> {
        let mut children = Vec::with_capacity(node.child_count() as usize);
        self.flatten(layer, node, 0, &mut children);
        children
    }

    fn flatten(&self, layer: &Layer, node: Node<'t>, skip: usize, into: &mut Vec<Child<'t>>) {
        for child in node.children(&mut node.walk()).skip(skip) {
            if layer.rules.rule(child).transparent {
                self.flatten(layer, child, 0, into);
            } else if (layer.language.swallows)(child, self.text) {
                into.push(Child {
                    end: child.child(0).map(|own| own.end_byte()),
                    ..child.into()
                });
                self.flatten(layer, child, 1, into);
            } else {
                into.push(child.into());
            }
        }
    }

    /// Adds the entry of `child`, and those of everything in it.
    pub(super) fn add(
        &mut self,
        Child { node, start, end }: Child<'t>,
        description: Description<'t>,
        member_of: Option<u32>,
        context: Context<'t>,
    ) -> Result<u32, Limit> {
        let Context { layer, .. } = context;
        let Description {
            core, value, role, ..
        } = description;
        let ends_by_indent = layer
            .rules
            .rule(core)
            .container
            .is_some_and(|it| it.shape != Shape::Closed);
        let own = (layer.language.extent)(node, self.text)
            .unwrap_or_else(|| own_range(layer, self.text, node, ends_by_indent));
        let range = start.unwrap_or(own.start)..end.unwrap_or(own.end);
        let index = self.push(node, range, description, member_of, context)?;
        let entry = &mut self.outline.entries[index as usize];
        if entry.named {
            let [inside, export] = leads(layer, node, core);
            let decorators = match start {
                Some(start) => start..own.start,
                None => with_veiled(layer, self.text, inside, own.start..node.start_byte()),
            };
            (entry.decorators, entry.export) = (decorators.into(), export.into());
        }

        if let Some((_, code)) = layer
            .language
            .embedded
            .and_then(|find| find(core, self.text))
        {
            let inner = self.syntax.layers[1..]
                .iter()
                .find(|it| it.range == code.byte_range());
            inner
                .into_iter()
                .try_for_each(|inner| self.layer(inner, index))?;
        } else if end.is_none() {
            let local = context.local && role != Role::Class;
            self.look_into(
                core,
                Context {
                    layer,
                    owner: index,
                    value,
                    distance: 0,
                    local,
                },
            )?;
        }
        Ok(index)
    }

    pub(super) fn push(
        &mut self,
        outer: Node,
        range: Range<usize>,
        description: Description,
        member_of: Option<u32>,
        Context { layer, owner, .. }: Context,
    ) -> Result<u32, Limit> {
        let depth = self.entry(owner).depth + 1;
        if usize::from(depth) > NESTING_LIMIT {
            return Err(Limit::Nesting);
        }
        let name_start = description.name_start(self.text).map(|at| at as u32);
        let (named, word) = match description.naming {
            Naming::Name(name) => (true, Some(name.into())),
            Naming::Label(label) => (false, Some(label.into())),
            Naming::Nothing => (false, None),
        };
        let index = self.outline.entries.len() as u32;
        self.outline.entries.push(Entry {
            language: layer.language,
            word,
            named,
            name_start,
            standing: description.standing.map(Box::new),
            unique: named && description.definition.is_some_and(|it| it.unique),
            role: description.role,
            kind: if named { description.core } else { outer }.kind_id(),
            outer_kind: outer.kind_id(),
            depth,
            span: range.into(),
            decorators: Span::default(),
            export: Span::default(),
            parent: owner,
            subtree_end: index + 1,
            member_of,
            body: None,
        });
        if let Some(body) = member_of {
            self.outline.bodies[body as usize].members.push(index);
        }
        Ok(index)
    }

    pub(super) fn add_body(
        &mut self,
        container: &'static Container,
        inside: Span,
        closed: bool,
        context: Context,
    ) -> u32 {
        let Context {
            layer,
            owner,
            mut distance,
            ..
        } = context;
        // The pieces of an error are listed, but they are the last place to insert at.
        if container.kinds.is_empty() && container.flow == Flow::Code {
            distance = usize::MAX;
        }
        let index = self.outline.bodies.len() as u32;
        let members = Vec::new();
        self.outline.bodies.push(BodyEntry {
            language: layer.language,
            container,
            owner,
            inside,
            closed,
            members,
        });
        self.distances.push(distance);
        let own = &mut self.outline.entries[owner as usize].body;
        if own.is_none_or(|own| distance <= self.distances[own as usize]) {
            *own = Some(index);
        }
        index
    }

    pub(super) fn entry(&self, index: u32) -> &Entry {
        &self.outline.entries[index as usize]
    }
}
