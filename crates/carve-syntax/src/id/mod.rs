//! Node IDs: `app.py::Calculator::add::return@91bc3f`.
//!
//! An ID is the file's path, a segment for each scope around the node, and one for the node. A
//! segment is a name, or a word and a [`Suffix`] that comes from the node's text. Nothing is
//! numbered by position, so an edit can make an ID fail but cannot hand it to a neighbour.

mod find;
mod part;
mod place;
mod position;
mod route;
mod suffix;

pub use find::LookupError;
pub(crate) use part::Part;

use self::place::Place;
use self::suffix::Suffix;
use crate::node::Node;

const SEPARATOR: &str = "::";

/// What sets a node apart from others with its label.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    suffix: Suffix,
    is_shared: bool,
}

impl crate::Document {
    /// The node that has the ID of `other`, which is of another state of the file.
    pub fn node_like(&self, other: Node) -> Option<Node<'_>> {
        match other.parent() {
            _ if std::ptr::eq(self, other.document) => Some(self.node_by_key(other.key())),
            None => Some(self.root()),
            Some(_) => self.root().find_only(&other.inner_id()),
        }
    }
}

impl<'d> Node<'d> {
    pub fn id(self) -> String {
        let outer = match self.scope() {
            Some(scope) if self.name().is_some() => scope.id_for_definitions(),
            Some(scope) => scope.id(),
            None => return self.segment(),
        };
        outer + SEPARATOR + &self.segment()
    }

    /// Its ID without the file's path. Empty for the file itself.
    pub fn inner_id(self) -> String {
        self.id()
            .get(self.document.path().len() + SEPARATOR.len()..)
            .unwrap_or("")
            .to_owned()
    }

    /// The end of its ID: its own segment, after any qualifier.
    pub fn segment(self) -> String {
        match self.parent() {
            Some(_) => {
                let path = Vec::from_iter(self.own_path()).join(SEPARATOR);
                format!("{path}{}", self.suffix())
            }
            None => self.document.path().to_owned(),
        }
    }

    /// Whether its name alone is ambiguous.
    pub fn shares_name(self) -> bool {
        self.name().is_some() && self.mark().is_shared
    }

    /// Its segment without the suffix.
    fn label(self) -> &'d str {
        let Some(entry) = self.own_entry() else {
            return self.kind();
        };
        entry.word.as_deref().unwrap_or_else(|| {
            let kind = self.kind();
            let listed = entry.language.labels.iter().find(|(long, _)| *long == kind);
            let endings = [
                "_statement",
                "_clause",
                "_declaration",
                "_definition",
                "_expression",
            ];
            let shortened = || endings.iter().find_map(|ending| kind.strip_suffix(ending));
            let literal = || kind.ends_with("_literal").then_some("literal");
            listed
                .map(|(_, label)| *label)
                .or_else(shortened)
                .or_else(literal)
                .unwrap_or(kind)
        })
    }

    fn suffix(self) -> Suffix {
        self.part.map_or_else(|| self.mark().suffix, |it| it.suffix)
    }

    fn mark(self) -> Mark {
        // Apart, because most calls need only names, and those are quick.
        let is_named = self.entry().named;
        let assign = || {
            let all = self.document.root().descendants();
            let alike: Vec<_> = all.filter(|node| node.entry().named == is_named).collect();
            let places = match is_named {
                true => place::of_named(&alike),
                false => alike.iter().copied().map(Place::of_unnamed).collect(),
            };
            let suffixes = suffix::assign(&alike, &places);
            let mut marks = vec![Mark::default(); self.document.outline.entries.len()];
            for ((node, Place { is_shared, .. }), suffix) in alike.iter().zip(places).zip(suffixes)
            {
                marks[node.index as usize] = Mark { suffix, is_shared };
            }
            marks
        };
        self.document.marks[usize::from(is_named)].get_or_init(assign)[self.index as usize]
    }
}
