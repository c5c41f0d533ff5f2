//! A node of a document: what an ID names.

use std::ops::Range;

use crate::document::Document;
use crate::id::Part;
use crate::language::{Language, Role};
use crate::lines::{self, Point};
use crate::outline::{BodyEntry, Entry};

/// The longest signature, in bytes.
const SIGNATURE_LIMIT: usize = 240;

#[derive(Clone, Copy)]
pub struct Node<'d> {
    pub(crate) document: &'d Document,
    /// Its entry in the outline, or the entry that holds it if it is a `part`.
    pub(crate) index: u32,
    pub(crate) part: Option<Part>,
}

/// Finds a node again in the same document, without borrowing it.
#[derive(Debug, Clone, Copy)]
pub struct NodeKey(u32, Option<Part>);

impl Document {
    pub fn node_by_key(&self, NodeKey(index, part): NodeKey) -> Node<'_> {
        Node {
            document: self,
            index,
            part,
        }
    }
}

impl<'d> Node<'d> {
    pub fn key(self) -> NodeKey {
        NodeKey(self.index, self.part)
    }

    pub(crate) fn entry(self) -> &'d Entry {
        &self.document.outline.entries[self.index as usize]
    }

    /// The entry, unless the node is only a part of it.
    pub(crate) fn own_entry(self) -> Option<&'d Entry> {
        self.part.is_none().then(|| self.entry())
    }

    pub(crate) fn own_body(self) -> Option<&'d BodyEntry> {
        Some(&self.document.outline.bodies[self.own_entry()?.body? as usize])
    }

    pub fn document(self) -> &'d Document {
        self.document
    }

    /// Its own, which inside a script element is not its file's.
    pub fn language(self) -> &'static Language {
        self.entry().language
    }

    pub fn role(self) -> Role {
        self.own_entry().map_or(Role::Part, |entry| entry.role)
    }

    /// The grammar's name for its kind, or `file`.
    pub fn kind(self) -> &'static str {
        match (self.part, self.role()) {
            (Some(part), _) => part.kind,
            (_, Role::File) => "file",
            _ => self.kind_name(self.entry().kind),
        }
    }

    /// The kind of its outermost wrapper, or else its own. For a file, the grammar's root.
    pub fn outer_kind(self) -> &'static str {
        self.own_entry()
            .map_or(self.kind(), |entry| self.kind_name(entry.outer_kind))
    }

    /// Whether it, or a wrapper around it, is of this kind.
    pub fn is_kind(self, kind: &str) -> bool {
        self.kind() == kind || self.outer_kind() == kind
    }

    fn kind_name(self, id: u16) -> &'static str {
        self.language()
            .loaded()
            .map_or("document", |loaded| loaded.kind(id))
    }

    pub fn name(self) -> Option<&'d str> {
        self.own_entry()
            .filter(|entry| entry.named)?
            .word
            .as_deref()
    }

    /// Whether it shows in the IDs of the nodes inside it.
    pub fn is_scope(self) -> bool {
        self.own_entry().is_some_and(Entry::is_scope)
    }

    /// Whether it only groups definitions under a name.
    pub fn is_namespace(self) -> bool {
        self.is_scope() && self.language().namespaces.contains(&self.kind())
    }

    pub(crate) fn depth(self) -> usize {
        usize::from(self.entry().depth) + usize::from(self.part.is_some())
    }

    /// Its bytes in [`Document::text`], with its decorators and `export`.
    pub fn range(self) -> Range<usize> {
        self.part
            .map_or(self.entry().span, |part| part.span)
            .range()
    }

    /// The first line has no indentation, and the others have the file's.
    pub fn source(self) -> &'d str {
        &self.document.text()[self.range()]
    }

    /// The indentation before it, if it starts its line.
    pub fn margin(self) -> &'d str {
        let (text, start) = (self.document.text(), self.range().start);
        if start > 0 && lines::starts_line(text, start) {
            lines::indent_at(text, start)
        } else {
            ""
        }
    }

    pub fn start(self) -> Point {
        self.document.point(self.range().start)
    }

    pub fn end(self) -> Point {
        self.document.point(self.range().end)
    }

    /// The first and last line, counted from 1.
    pub fn lines(self) -> (usize, usize) {
        let range = self.range();
        let last = range.end.saturating_sub(1).max(range.start);
        (self.start().row + 1, self.document.point(last).row + 1)
    }

    /// Changes whenever its source does.
    pub fn hash(self) -> String {
        format!(
            "{:012x}",
            xxhash_rust::xxh3::xxh3_64(self.source().as_bytes()) >> 16
        )
    }

    /// Where the definition proper starts, after its decorators and `export`.
    pub fn head(self) -> usize {
        let leads = self.own_entry().into_iter();
        let leads = leads.flat_map(|entry| [entry.decorators.range(), entry.export.range()]);
        let ends = leads.filter(|lead| !lead.is_empty()).map(|lead| lead.end);
        ends.fold(self.range().start, usize::max)
    }

    /// Where its body starts. A node with no header of its own borrows its first member's.
    pub(crate) fn header_end(self) -> usize {
        let range = self.range();
        let Some(body) = self.own_body() else {
            return range.end;
        };
        let open = body.inside.range().start;
        match body.members.first() {
            Some(&first) if self.role() == Role::Item || open <= range.start => {
                self.document.node(first).header_end()
            }
            _ => open.clamp(range.start, range.end),
        }
    }

    /// Its header on one line, or else its first line. Decorators are left out.
    pub fn signature(self) -> String {
        if self.role() == Role::File {
            return String::new();
        }
        let text = self.document.text();
        let export = self.own_entry().map_or(0..0, |entry| entry.export.range());
        let start = if !export.is_empty() && export.end == self.head() {
            export.start
        } else {
            self.head()
        };
        let source = lines::prefix(
            text[start..self.range().end.max(start)].trim_start(),
            4 * SIGNATURE_LIMIT,
        );
        let has_header = self.own_body().is_some();
        let signature = match source.split_once('\n') {
            Some(_) if has_header => {
                let header = lines::collapse(lines::prefix(
                    source,
                    self.header_end().saturating_sub(start),
                ));
                header
                    .replace("( ", "(")
                    .replace(", )", ")")
                    .replace(" )", ")")
            }
            Some((first, _)) => first.trim_end().to_owned(),
            None => source.to_owned(),
        };
        match signature.len() > SIGNATURE_LIMIT {
            true => format!("{}…", lines::prefix(&signature, SIGNATURE_LIMIT)),
            false => signature,
        }
    }

    pub fn parent(self) -> Option<Self> {
        match self.part {
            Some(_) => Some(self.document.node(self.index)),
            None => (self.index != 0).then(|| self.document.node(self.entry().parent)),
        }
    }

    /// The node itself first, and the file last.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// The nearest ancestor that shows in its ID.
    pub fn scope(self) -> Option<Self> {
        self.ancestors().skip(1).find(|node| node.is_scope())
    }

    /// The innermost named node that holds it, itself included, or else the file.
    pub fn named_ancestor(self) -> Self {
        self.ancestors()
            .find(|node| node.name().is_some())
            .unwrap_or(self.document.root())
    }

    /// Everything inside it, parents first. `enter` says whether to go on into a node.
    fn inside(self, enter: fn(&Entry) -> bool) -> impl Iterator<Item = Self> + Clone {
        let end = self.own_entry().map_or(0, |entry| entry.subtree_end);
        let node = move |index: u32| (index < end).then(|| self.document.node(index));
        std::iter::successors(node(self.index + 1), move |last| {
            match enter(last.entry()) {
                true => node(last.index + 1),
                false => node(last.entry().subtree_end),
            }
        })
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> + Clone {
        self.inside(|_| true)
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.inside(|_| false)
    }

    /// The nodes inside it that no other scope holds. If it is a scope, their IDs extend its own.
    pub fn members(self) -> impl Iterator<Item = Self> + Clone {
        self.inside(|entry| !entry.is_scope())
    }

    pub fn contains(self, other: Node) -> bool {
        other.ancestors().any(|ancestor| ancestor == self)
    }
}

impl PartialEq<Node<'_>> for Node<'_> {
    fn eq(&self, other: &Node) -> bool {
        std::ptr::eq(self.document, other.document)
            && (self.index, self.part) == (other.index, other.part)
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.id())
    }
}
