//! Builds an outline from syntax trees, the same way for every language.

use tree_sitter::Node;

use super::describe::{Description, describe, leads, own_range};
use super::{BodyEntry, Entry, Outline, Span};
use crate::language::{Container, Flow, Language, Naming, Role, Shape};
use crate::limit::{Limit, NESTING_LIMIT};
use crate::lines;
use crate::syntax::{Layer, Syntax, with_deep_stack};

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

/// A child of a container, and where it really ends if the grammar has that wrong.
type Child<'t> = (Node<'t>, Option<usize>);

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
            && self.container(node, container, context)?
        {
            return Ok(());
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

    fn outside_body(&mut self, node: Node<'t>, mut context: Context<'t>) -> Result<(), Limit> {
        if context.layer.rules.rule(node).clause {
            // The grammar nests `else if` ever deeper, but a reader sees one flat chain.
            let outer = &mut self.outline.entries[context.owner as usize];
            if outer.role == Role::Clause {
                outer.span.end = lines::skip_space_back(self.text, node.start_byte()) as u32;
                context.owner = outer.parent;
            }
            let description = describe(context.layer, self.text, node, Role::Clause, context.local);
            return self.add((node, None), description, None, context).map(drop);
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

    /// False if `node` turns out to hold no body.
    fn container(
        &mut self,
        node: Node<'t>,
        container: &'static Container,
        context: Context<'t>,
    ) -> Result<bool, Limit> {
        let Context { layer, .. } = context;
        let mut children = Vec::with_capacity(node.child_count() as usize);
        self.flatten(layer, node, 0, &mut children);
        let is_comment = |child: &Child| layer.rules.rule(child.0).comment;
        let is_one_of =
            |child: &Child, kinds: &[&str]| !kinds.is_empty() && kinds.contains(&child.0.kind());

        let mut first = match children
            .iter()
            .take_while(|_| !container.open.is_empty())
            .position(|child| is_one_of(child, container.open))
        {
            Some(opening) => opening + 1,
            None if container.open.is_empty() => 0,
            None => return Ok(false),
        };
        let header = children[first..]
            .iter()
            .take_while(|it| is_comment(it) || is_one_of(it, container.header));
        first += header
            .enumerate()
            .filter(|(_, it)| !is_comment(it))
            .last()
            .map_or(0, |(at, _)| at + 1);
        let stop = children[first..]
            .iter()
            .position(|it| is_one_of(it, container.until));
        let (before, rest) = children.split_at(first);
        let (inside, after) = rest.split_at(stop.unwrap_or(rest.len()));
        let is_foreign = |it: &Child| {
            it.0.is_named() && !is_comment(it) && !it.0.is_error() && !is_one_of(it, container.only)
        };
        if !container.only.is_empty() && inside.iter().any(is_foreign) {
            return Ok(false);
        }

        let owner = self.entry(context.owner);
        let bounds = match owner.role == Role::File || owner.language != layer.language {
            true => layer.range.clone(),
            false => {
                node.start_byte().max(owner.span.start as usize)
                    ..node.end_byte().min(owner.span.end as usize)
            }
        };
        let open = before.last().map_or(bounds.start, |it| it.0.end_byte());
        let close = after
            .first()
            .map_or(bounds.end, |it| it.0.start_byte())
            .max(open);
        before
            .iter()
            .try_for_each(|child| self.outside_body(child.0, context))?;
        let closed = container.shape == Shape::Closed && !after.is_empty();
        let body = self.add_body(container, (open..close).into(), closed, context);
        self.members(inside, body, context)?;
        after
            .iter()
            .try_for_each(|child| self.outside_body(child.0, context))?;
        Ok(true)
    }

    fn flatten(&self, layer: &Layer, node: Node<'t>, skip: usize, into: &mut Vec<Child<'t>>) {
        for child in node.children(&mut node.walk()).skip(skip) {
            if layer.rules.rule(child).transparent {
                self.flatten(layer, child, 0, into);
            } else if (layer.language.swallows)(child, self.text) {
                into.push((child, child.child(0).map(|own| own.end_byte())));
                self.flatten(layer, child, 1, into);
            } else {
                into.push((child, None));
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
        for &(node, end) in children {
            if layer.language.absorbed.contains(&node.kind()) && self.absorb(node, body) {
                continue;
            }
            let is_blank = self.text.as_bytes()[node.byte_range()]
                .trim_ascii_start()
                .is_empty();
            if !node.is_named() || is_blank || layer.rules.rule(node).comment {
                continue;
            }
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
            let index = self.add(
                (node, end),
                description,
                Some(home),
                Context { owner, ..context },
            )?;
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

    /// Adds `token` to the member right before it, if there is one.
    fn absorb(&mut self, token: Node, body: u32) -> bool {
        let Some(&last) = self.outline.bodies[body as usize].members.last() else {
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

    fn add(
        &mut self,
        (node, end): Child<'t>,
        description: Description<'t>,
        member_of: Option<u32>,
        context: Context<'t>,
    ) -> Result<u32, Limit> {
        let Context { layer, owner, .. } = context;
        let Description {
            core,
            definition,
            value,
            naming,
            role,
        } = description;
        let depth = self.entry(owner).depth + 1;
        if usize::from(depth) > NESTING_LIMIT {
            return Err(Limit::Nesting);
        }
        let (named, word) = match naming {
            Naming::Name(name) => (true, Some(name.into())),
            Naming::Label(label) => (false, Some(label.into())),
            Naming::Nothing => (false, None),
        };
        let ends_by_indent = layer
            .rules
            .rule(core)
            .container
            .is_some_and(|it| it.shape != Shape::Closed);
        let range = own_range(layer, self.text, node, ends_by_indent);
        let [decorators, export] = if named {
            leads(layer, node, core)
        } else {
            [0..0, 0..0]
        };
        let index = self.outline.entries.len() as u32;
        self.outline.entries.push(Entry {
            language: layer.language,
            word,
            named,
            unique: named && definition.is_some_and(|it| it.unique),
            role,
            kind: if named {
                core.kind_id()
            } else {
                node.kind_id()
            },
            outer_kind: node.kind_id(),
            depth,
            span: (range.start..end.unwrap_or(range.end)).into(),
            decorators: decorators.into(),
            export: export.into(),
            parent: owner,
            subtree_end: index + 1,
            member_of,
            body: None,
        });
        if let Some(body) = member_of {
            self.outline.bodies[body as usize].members.push(index);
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
