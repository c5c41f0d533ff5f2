//! Which files and nodes a search wants, and how much.

use carve_syntax::{Language, Node, Role};
use carve_workspace::{Entry, View, Words};
use regex::Regex;

use crate::read::{FILE, FOLDER, kind_of};
use crate::{Failure, arguments};

/// How well the name matches, then how much the node is a definition. Less is better.
pub(super) type Rank = (u8, u8);

pub(super) struct Filter {
    name: Option<Regex>,
    pub text: Option<Regex>,
    kind: Option<String>,
    /// Of which a file with a match holds one.
    words: Words,
}

impl Filter {
    pub fn new(
        name: Option<String>,
        text: Option<String>,
        kind: Option<String>,
    ) -> Result<Self, Failure> {
        let regex = |parameter, pattern: &Option<String>, ignore_case| {
            let build = |pattern: &str| arguments::regex(parameter, pattern, ignore_case);
            pattern.as_deref().map(build).transpose()
        };
        let name_regex = regex("pattern", &name, true)?;
        // An unnamed node's segment holds a word for its kind, which need not be in the text.
        let names_kind = (name_regex.as_ref().zip(kind.as_ref()))
            .is_some_and(|(name, kind)| name.is_match(kind));
        let written = text.as_deref().or(name.as_deref().filter(|_| !names_kind));
        Ok(Self {
            words: Words::of_pattern(written.unwrap_or("")),
            name: name_regex,
            text: regex("text", &text, false)?,
            kind,
        })
    }

    /// Whether the file has to be read.
    pub fn looks_into(&self, view: &View, entry: &Entry) -> bool {
        let may_have_nodes = || {
            !matches!(self.kind.as_deref(), Some(FILE | FOLDER))
                && view.workspace.language_of(entry).has_nodes()
        };
        (self.text.is_some() || may_have_nodes()) && self.words.may_be_in(entry)
    }

    /// Whether a file that was read has to be parsed.
    pub fn wants(&self, language: &'static Language, text: &str) -> bool {
        match (&self.text, &self.kind) {
            (Some(regex), _) => regex.is_match(text),
            (None, Some(kind)) => {
                (language.embeds() || language.has_kind(kind)) && self.words.occur_in(text)
            }
            (None, None) => self
                .words
                .may_be_defined(language, text, &|name| self.fit(name).is_some()),
        }
    }

    /// `None` if the pattern does not match.
    fn fit(&self, name: &str) -> Option<u8> {
        let Some(regex) = &self.name else {
            return Some(0);
        };
        let found = regex.find(name)?;
        Some(match (found.start() == 0, found.end() == name.len()) {
            (true, true) if regex.as_str().contains(name) => 0,
            (true, true) => 1,
            (true, false) => 2,
            _ => 3,
        })
    }

    /// `None` unless the file or folder is itself a match.
    pub fn rank_entry(&self, entry @ Entry { path, .. }: &Entry) -> Option<Rank> {
        let is_of_kind = (self.kind.as_ref()).map_or(!path.is_root(), |it| it == kind_of(entry));
        match &self.name {
            _ if self.text.is_some() || !is_of_kind => None,
            Some(name) => {
                (name.is_match(path.as_str())).then(|| (self.fit(path.name()).unwrap_or(4), 4))
            }
            None => Some(Rank::default()),
        }
    }

    pub fn rank_node(&self, node: Node) -> Option<Rank> {
        let fit = match (node.name(), &self.kind) {
            (_, Some(kind)) if !node.is_kind(kind) => None,
            (Some(name), _) => self.fit(name),
            (None, _) if node.role() == Role::File => self.fit(node.document().path()),
            (None, Some(_)) => self.fit(&node.segment()),
            (None, None) => None,
        }?;
        let importance = match node.role() {
            _ if self.name.is_none() => 0,
            Role::Class | Role::Function => {
                u8::from(node.scope().is_some_and(|it| it.role() == Role::Function))
            }
            Role::Section | Role::Variable => 2,
            _ => 3,
        };
        Some((fit, importance))
    }

    /// The matches in `top`, which is among them unless it is a file.
    pub fn nodes_in<'d>(&self, top: Node<'d>) -> impl Iterator<Item = (Rank, Node<'d>)> {
        let nodes: Vec<_> = match &self.kind {
            Some(kind) => top.document().nodes_of_kind(kind),
            None => std::iter::once(top)
                .chain(top.descendants())
                .filter(|node| node.name().is_some())
                .collect(),
        };
        let is_inside = move |node: &Node| {
            top.range().start <= node.range().start && node.range().end <= top.range().end
        };
        (nodes.into_iter())
            .filter(move |node| node.role() != Role::File && is_inside(node))
            .filter_map(|node| Some((self.rank_node(node)?, node)))
    }
}
