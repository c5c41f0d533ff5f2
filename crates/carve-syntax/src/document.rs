//! One file's text with its outline. It never changes: an edit makes another.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::check::{self, Problem};
use crate::edit::Both;
use crate::id::Mark;
use crate::language::{Language, Role};
use crate::limit::{FILE_LIMIT, Limit};
use crate::lines::{self, LineIndex, Point};
use crate::node::Node;
use crate::outline::Outline;
use crate::source::Source;
use crate::splice::Splice;
use crate::syntax::Syntax;

pub struct Document {
    path: Box<str>,
    source: Source,
    language: &'static Language,
    pub(crate) outline: Outline,
    /// Twenty times the size of the text, so its owner may drop it.
    syntax: Mutex<Option<Arc<Syntax>>>,
    lines: OnceLock<LineIndex>,
    pub(crate) problems: OnceLock<Vec<Problem>>,
    /// By entry: of the unnamed nodes, and of the named.
    pub(crate) marks: [OnceLock<Vec<Mark>>; 2],
}

impl Document {
    /// `path` picks the language, and heads the ID of every node.
    pub fn parse(path: &str, source: Source) -> Result<Self, Limit> {
        Self::parse_as(Language::of_file(path, source.text()), path, source)
    }

    pub fn parse_as(
        language: &'static Language,
        path: &str,
        source: Source,
    ) -> Result<Self, Limit> {
        Self::build(language, path, source, None, None)
    }

    fn build(
        language: &'static Language,
        path: &str,
        source: Source,
        old: Option<&tree_sitter::Tree>,
        both: Option<Both>,
    ) -> Result<Self, Limit> {
        if source.text().len() > FILE_LIMIT {
            return Err(Limit::Size);
        }
        let syntax = Syntax::parse(language, source.text(), old)?;
        let (mut outline, problems) = (None, OnceLock::new());
        let build = || Outline::build(language, source.text(), &syntax);
        if let Some(both) = both {
            let check = || check::problems(language, source.text(), &syntax);
            both(&mut || outline = Some(build()), &mut || {
                _ = problems.get_or_init(check)
            });
        }
        let outline = outline.unwrap_or_else(build)?;
        Ok(Self {
            problems,
            syntax: Mutex::new(Some(Arc::new(syntax))),
            ..Self::outlined(language, path, source, outline)
        })
    }

    fn outlined(language: &'static Language, path: &str, source: Source, outline: Outline) -> Self {
        Self {
            path: path.into(),
            source,
            language,
            outline,
            syntax: Mutex::default(),
            lines: OnceLock::new(),
            problems: OnceLock::new(),
            marks: Default::default(),
        }
    }

    /// Its outline as bytes that only this build can read. `None` for a grammar from elsewhere.
    pub fn pack(&self) -> Option<Vec<u8>> {
        self.outline.pack()
    }

    /// A document without a parse. `packed` must be what this build's [`Document::pack`] gave for
    /// the same text. If it is no outline in this language, the source is given back.
    pub fn unpack(
        language: &'static Language,
        path: &str,
        source: Source,
        packed: &[u8],
    ) -> Result<Self, Source> {
        match Outline::unpack(language, packed) {
            Some(outline) => Ok(Self::outlined(language, path, source, outline)),
            None => Err(source),
        }
    }

    /// The document after sorted, disjoint splices. With `both`, it is checked straight away.
    pub(crate) fn spliced(&self, splices: &[Splice], both: Option<Both>) -> Result<Self, Limit> {
        let source = self.source.spliced(splices);
        // Adding or removing a template's only tag changes what its name stands for.
        let language = match Language::of_file(&self.path, self.text()) == self.language {
            true => Language::of_file(&self.path, source.text()),
            false => self.language,
        };
        let old =
            (language == self.language).then(|| self.syntax().edited_tree(self.lines(), splices));
        Self::build(language, &self.path, source, old.flatten().as_ref(), both)
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    pub fn language(&self) -> &'static Language {
        self.language
    }

    pub(crate) fn syntax(&self) -> Arc<Syntax> {
        let mut held = self.syntax.lock().unwrap_or_else(PoisonError::into_inner);
        let parse = || Syntax::parse(self.language, self.text(), None).unwrap_or_default();
        held.get_or_insert_with(|| Arc::new(parse())).clone()
    }

    /// Roughly the bytes that it takes without its syntax trees.
    pub fn footprint(&self) -> usize {
        // A name, a mark, and a place among its parent's members.
        const BESIDE_ENTRY: usize = 40;
        let Outline { entries, bodies } = &self.outline;
        let outline =
            size_of_val(&**entries) + BESIDE_ENTRY * entries.len() + size_of_val(&**bodies);
        size_of::<Self>() + self.text().len() + outline
    }

    /// Whether its syntax trees are at hand without parsing.
    pub fn has_trees(&self) -> bool {
        self.syntax.lock().is_ok_and(|held| held.is_some())
    }

    /// If its trees leave out some of its code: a text, with the same offsets, whose tree would not.
    pub fn unveiled(&self) -> Option<Cow<'_, str>> {
        let (text, language) = (self.text(), self.language);
        if language.skips_else_branches && text.contains("#el") {
            let blank = |line: &str| match language.is_directive(line) {
                true => " ".repeat(line.len()),
                false => line.to_owned(),
            };
            return Some(
                Vec::from_iter(text.split('\n').map(blank))
                    .join("\n")
                    .into(),
            );
        }
        (!(language.veils)(text).is_empty()).then_some(text.into())
    }

    /// Frees the syntax trees. Whatever needs them again parses again.
    pub fn drop_trees(&self) {
        self.syntax
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.text()))
    }

    pub fn point(&self, offset: usize) -> Point {
        self.lines().point(offset)
    }

    /// The line that holds `offset` without its indentation, or the part of a long line around it.
    pub fn excerpt(&self, offset: usize) -> String {
        const REACH: usize = 160;
        let text = self.text();
        let near = text.floor_char_boundary(offset.saturating_sub(REACH))
            ..text.ceil_char_boundary(offset + REACH);
        lines::line_at(&text[near.clone()], offset - near.start)
            .trim()
            .to_owned()
    }

    pub(crate) fn line_at(&self, offset: usize) -> &str {
        lines::line_at(self.text(), offset)
    }

    /// The node of the file itself.
    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    pub(crate) fn node(&self, index: u32) -> Node<'_> {
        Node {
            document: self,
            index,
            part: None,
        }
    }

    /// The innermost node that holds all of `range`.
    pub fn node_around(&self, range: Range<usize>) -> Node<'_> {
        let entries = &self.outline.entries;
        let last_begun =
            entries.partition_point(|entry| entry.span.range().start <= range.start) - 1;
        let holds = |node: &Node| range.end <= node.range().end && range.start < node.range().end;
        self.node(last_begun as u32)
            .ancestors()
            .find(holds)
            .unwrap_or(self.root())
    }

    /// The nodes that start in `range`, parents first.
    pub(crate) fn nodes_starting_in(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = Node<'_>> + Clone {
        let entries = &self.outline.entries;
        let index =
            |offset| entries.partition_point(|entry| entry.span.range().start < offset) as u32;
        (index(range.start).max(1)..index(range.end)).map(|index| self.node(index))
    }

    /// Whether a line, counted from 1, holds more than white space and a comment.
    pub fn has_code_on(&self, line: usize) -> bool {
        let Some(start) = line
            .checked_sub(1)
            .and_then(|row| self.lines().start_of(row))
        else {
            return false;
        };
        let (text, end) = (self.text(), lines::line_end(self.text(), start));
        let first = lines::skip_space(text, start);
        first < end
            && self
                .syntax()
                .comment_at(first)
                .is_none_or(|comment| lines::skip_space(text, comment.end) < end)
    }

    /// The innermost statement or definition on a line, counted from 1.
    pub fn node_on_line(&self, line: usize) -> Option<Node<'_>> {
        let text = self.text();
        let start = self
            .lines()
            .start_of(line.checked_sub(1)?)
            .filter(|&start| start < text.len())?;
        let (first, end) = (
            start + lines::indent_at(text, start).len(),
            lines::line_end(text, start),
        );
        let is_statement = |node: &Node| node.role() != Role::Element;
        let mut node = self
            .node_around(first..first)
            .ancestors()
            .find(is_statement)?;
        // Text inside a one-line element is not what the line is about.
        let is_inner = |child: &Node| is_statement(child) && child.role() != Role::Text;
        while let Some(child) = self
            .nodes_starting_in(first..end)
            .filter(is_inner)
            .find(|it| it.parent() == Some(node))
        {
            node = child;
        }
        // The outline leaves out a statement that stands under an `if` or a loop without braces.
        if node.range().start < first && !node.language().governors.is_empty() {
            let syntax = self.syntax();
            let governed = syntax
                .governed_at(first)
                .and_then(|(it, _)| self.node_for(it));
            return governed.or(Some(node));
        }
        Some(node)
    }
}

impl std::fmt::Debug for Document {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Document({})", self.path)
    }
}
