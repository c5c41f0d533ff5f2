//! Builds an outline from syntax trees, the same way for every language.

use std::ops::Range;

use tree_sitter::Node;

use super::describe::{Description, describe, leads, own_range};
use super::{BodyEntry, Entry, Outline, Span};
use crate::language::{Container, Flow, Hidden, Language, Naming, Role, Separator, Shape};
use crate::limit::{Limit, NESTING_LIMIT};
use crate::lines;
use crate::syntax::{Layer, Syntax, with_deep_stack};

/// The block of an `else` whose braces the grammar leaves among the children of its `if`.
const AFTER_ELSE: Container = Container {
    separator: Separator::Semicolon,
    ..Container::braces(&["else"])
};

const UNDER_HEADING: Container = Container {
    member: Role::Paragraph,
    flow: Flow::Prose,
    ..Container::WHOLE
};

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

struct Builder<'t> {
    text: &'t str,
    syntax: &'t Syntax,
    outline: Outline,
    /// For each body, how far down in its owner it lies. The nearest is the owner's own.
    distances: Vec<usize>,
}

/// On whose behalf a node is looked into.
#[derive(Clone, Copy)]
struct Context<'t> {
    layer: &'t Layer,
    owner: u32,
    value: Option<Node<'t>>,
    distance: usize,
    local: bool,
}

/// A member that may still take in the ones after it.
struct Heading<'t> {
    node: Node<'t>,
    level: usize,
    body: u32,
}

#[derive(Clone, Copy)]
struct Child<'t> {
    node: Node<'t>,
    /// Where the decorators before it start.
    start: Option<usize>,
    /// Where it really ends, if the grammar put what follows inside it.
    end: Option<usize>,
}

impl<'t> From<Node<'t>> for Child<'t> {
    fn from(node: Node<'t>) -> Self {
        let (start, end) = (None, None);
        Self { node, start, end }
    }
}

impl Child<'_> {
    fn is_one_of(&self, kinds: &[&str]) -> bool {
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
            self.add_body(
                &Container::WHOLE,
                layer.range.clone().into(),
                false,
                context,
            );
        }
        Ok(())
    }

    /// Finds the bodies and clauses in `node`.
    fn look_into(&mut self, node: Node<'t>, mut context: Context<'t>) -> Result<(), Limit> {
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

    /// Looks into children of `parent` that are not its members.
    fn beside_body(
        &mut self,
        parent: Node<'t>,
        children: &[Child<'t>],
        context: Context<'t>,
    ) -> Result<(), Limit> {
        let is_conditional = context.layer.rules.rule(parent).conditional;
        for (at, child) in children.iter().enumerate() {
            if is_conditional && child.node.kind() == "else" {
                return self.bare_else(parent, &children[at..], context);
            }
            self.outside_body(child.node, context)?;
        }
        Ok(())
    }

    /// Makes a clause of `children`, which start with the `else` of `parent`.
    fn bare_else(
        &mut self,
        parent: Node<'t>,
        children: &[Child<'t>],
        mut context: Context<'t>,
    ) -> Result<(), Limit> {
        let keyword = children[0].node;
        self.leave_clause(keyword, &mut context);
        let range = keyword.start_byte()..own_range(context.layer, self.text, parent, false).end;
        let description = Description::plain(keyword, Role::Clause);
        context.owner = self.push(keyword, range, description, None, context)?;
        context.distance = 0;
        if !self.container(parent, &children[1..], &AFTER_ELSE, context)? {
            let mut rest = children[1..].iter();
            rest.try_for_each(|child| self.look_into(child.node, context))?;
        }
        Ok(())
    }

    /// The grammar nests `else if` ever deeper, but a reader sees one flat chain.
    fn leave_clause(&mut self, next: Node, context: &mut Context) {
        let outer = &mut self.outline.entries[context.owner as usize];
        if outer.role == Role::Clause {
            outer.span.end = lines::skip_space_back(self.text, next.start_byte()) as u32;
            context.owner = outer.parent;
        }
    }

    fn outside_body(&mut self, node: Node<'t>, mut context: Context<'t>) -> Result<(), Limit> {
        if context.layer.rules.rule(node).clause {
            self.leave_clause(node, &mut context);
            let description = describe(context.layer, self.text, node, Role::Clause, context.local);
            return self.add(node.into(), description, None, context).map(drop);
        }
        let may_hold_bodies = context.layer.language.nests_in_expressions
            || context.value == Some(node)
            || node.is_error();
        if may_hold_bodies && node.child_count() > 0 {
            context.distance += 1;
            self.look_into(node, context)?;
        }
        Ok(())
    }

    /// False if `children`, which are `node`'s, turn out to hold no body.
    fn container(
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

    fn members(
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
            if child.is_one_of(layer.language.absorbed) && self.absorb(node, body) {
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

    /// Adds the entry of `child`, and those of everything in it.
    fn add(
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
            [entry.decorators, entry.export] = leads(layer, node, core).map(Span::from);
            if let Some(start) = start {
                entry.decorators = (start..own.start).into();
            } else if layer
                .veil_at(own.start)
                .is_some_and(|it| it.hides == Hidden::Decorator)
            {
                let end = entry.decorators.range().end.max(node.start_byte());
                entry.decorators = (own.start..end).into();
            }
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

    fn push(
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

    fn add_body(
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

    fn entry(&self, index: u32) -> &Entry {
        &self.outline.entries[index as usize]
    }
}
