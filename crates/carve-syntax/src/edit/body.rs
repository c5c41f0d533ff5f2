//! A body as an edit sees it: its members, and how they are laid out.

use std::ops::Range;

use crate::document::Document;
use crate::language::{Container, Language, Role, Shape};
use crate::lines;
use crate::node::Node;
use crate::outline::BodyEntry;
use crate::splice::Splice;

#[derive(Clone, Copy)]
pub(super) struct Body<'d> {
    pub document: &'d Document,
    pub index: u32,
}

impl<'d> Node<'d> {
    /// Where its children go.
    pub(super) fn body(self) -> Option<Body<'d>> {
        Some(Body {
            document: self.document,
            index: self.own_entry()?.body?,
        })
    }

    /// The body that it is a member of, and its position there.
    pub(super) fn membership(self) -> Option<(Body<'d>, usize)> {
        let body = Body {
            document: self.document,
            index: self.own_entry()?.member_of?,
        };
        Some((body, body.entry().members.binary_search(&self.index).ok()?))
    }

    /// Whether it is a heading or a table, which takes in what follows it.
    pub(super) fn is_open_section(self) -> bool {
        self.role() == Role::Section
            && self
                .body()
                .is_some_and(|it| it.container().shape == Shape::Flat)
    }

    /// Whether its indentation says nothing about that of the members beside it.
    pub(super) fn is_outdented(self) -> bool {
        self.language().outdented.contains(&self.kind())
    }

    /// The indentation that its lines are relative to.
    pub(super) fn indent(self) -> String {
        let (text, start) = (self.document.text(), self.range().start);
        let hangs = self
            .membership()
            .is_some_and(|(body, _)| body.container().shape == Shape::Hanging);
        match hangs && !lines::starts_line(text, start) {
            true => " ".repeat(text[lines::line_start(text, start)..start].chars().count()),
            false => lines::indent_at(text, start).to_owned(),
        }
    }

    /// One level of indentation as the file has it, as near to this node as the file shows one.
    pub(super) fn indent_unit(self) -> Option<&'d str> {
        // Tabs are no matter of taste in a language that has them by default.
        let tab = Some(self.language().indent?).filter(|it| *it == "\t");
        let document = self.document;
        let near = self.ancestors().filter_map(Node::body);
        let all = (0..document.outline.bodies.len() as u32).map(|index| Body { document, index });
        near.chain(all).find_map(Body::step).or(tab)
    }
}

impl<'d> Body<'d> {
    fn entry(self) -> &'d BodyEntry {
        &self.document.outline.bodies[self.index as usize]
    }

    pub fn container(self) -> &'static Container {
        self.entry().container
    }

    pub fn language(self) -> &'static Language {
        self.entry().language
    }

    pub fn owner(self) -> Node<'d> {
        self.document.node(self.entry().owner)
    }

    /// The second run of its owner's members, like the methods after an enum's constants.
    pub fn sequel(self) -> Option<Self> {
        let then = self.container().then?;
        let later = self.index..self.document.outline.bodies.len() as u32;
        later
            .map(|index| Self { index, ..self })
            .find(|it| it.owner() == self.owner() && it.container().open == then.open)
    }

    fn is_embedded(self) -> bool {
        self.owner().language() != self.language()
    }

    /// Whether it is the top level of a file, or of a script or style in one.
    pub fn is_top_level(self) -> bool {
        self.owner().parent().is_none() || self.is_embedded()
    }

    pub fn inside(self) -> Range<usize> {
        self.entry().inside.range()
    }

    /// Whether something that must stay behind its members follows, such as a bracket or an end tag.
    pub fn is_closed(self) -> bool {
        self.entry().closed || self.is_embedded()
    }

    /// Whether it goes on from a `;`, which unlike a bracket ends something of its own.
    pub fn follows_semicolon(self) -> bool {
        self.container().open == [";"]
    }

    /// Whether only its opening line, with any comment on it, lies before `offset`.
    pub fn is_at_opening(self, offset: usize) -> bool {
        let (text, open) = (self.document.text(), self.inside().start);
        let before = lines::skip_space_back(text, offset);
        // A file's top has no opening line, and front matter is more like a comment than one.
        before == 0
            || !self.follows_semicolon()
                && !lines::starts_line(text, open)
                && lines::on_one_line(text, open.min(before), before)
    }

    /// Whether a line like `#endif` starts in `range`.
    pub fn has_directive_in(self, range: Range<usize>) -> bool {
        let between = self.document.text().get(range).unwrap_or("");
        between
            .split('\n')
            .skip(1)
            .any(|line| self.language().is_directive(line))
    }

    pub fn len(self) -> usize {
        self.entry().members.len()
    }

    pub fn member(self, position: usize) -> Option<Node<'d>> {
        self.entry()
            .members
            .get(position)
            .map(|&index| self.document.node(index))
    }

    /// The members on either side of the gap before `position`.
    pub fn around(self, position: usize) -> (Option<Node<'d>>, Option<Node<'d>>) {
        (
            position.checked_sub(1).and_then(|above| self.member(above)),
            self.member(position),
        )
    }

    pub fn members(self) -> impl Iterator<Item = Node<'d>> {
        self.entry()
            .members
            .iter()
            .map(move |&index| self.document.node(index))
    }

    /// The first member that has a line to start, if the members are laid out in lines.
    pub fn first_on_own_line(self) -> Option<Node<'d>> {
        let hangs = self.container().shape == Shape::Hanging;
        self.members()
            .filter(|member| !member.is_outdented())
            .find(|member| hangs || lines::starts_line(self.document.text(), member.range().start))
    }

    /// How much further its members are indented than its owner.
    pub fn step(self) -> Option<&'d str> {
        let first = self.members().find(|member| !member.is_outdented())?;
        let (text, first) = (self.document.text(), first.range().start);
        let inner = lines::starts_line(text, first).then(|| lines::indent_at(text, first))?;
        let outer = self
            .owner()
            .parent()
            .map_or(String::new(), |_| self.owner().indent());
        inner.strip_prefix(&outer).filter(|step| !step.is_empty())
    }

    /// The indentation of a member that starts its line.
    pub fn indent(self) -> String {
        let under_directives = || {
            let mut inner = self.members().flat_map(Node::descendants);
            inner.find(|it| !it.is_outdented() && it.role() != Role::Clause)
        };
        let only_outdented = self.members().all(Node::is_outdented);
        let first = self
            .first_on_own_line()
            .or_else(|| under_directives().filter(|_| only_outdented));
        if let Some(member) = first {
            return member.indent();
        }
        let (owner, open) = (self.owner(), self.inside().start);
        let outer = match self.container().shape {
            Shape::Flat if owner.parent().is_none() => return String::new(),
            Shape::Flat if !self.is_embedded() => return owner.indent(),
            Shape::Hanging | Shape::Indented => owner.indent(),
            Shape::Closed if self.follows_semicolon() => owner.indent(),
            Shape::Closed | Shape::Flat => lines::indent_at(self.document.text(), open).to_owned(),
        };
        outer + owner.indent_unit().or(self.language().indent).unwrap_or("")
    }

    /// Puts the members of `if x: y` on a line of their own, so that others can join them.
    pub fn unfold(self) -> Option<Splice> {
        let (open, first) = (self.inside().start, self.member(0)?.range().start);
        let is_folded = self.container().shape == Shape::Indented
            && lines::on_one_line(self.document.text(), open, first);
        is_folded.then(|| Splice::replace(open..first, format!("\n{}", self.indent())))
    }
}
