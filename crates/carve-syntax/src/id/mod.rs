//! Node IDs: `app.py::Calculator::add::return@91bc3f`.
//!
//! An ID is the file's path, a segment for each scope around the node, and one for the node. A
//! segment is a name, or a word and a [`Suffix`] that comes from the node's text. Nothing is
//! numbered by position, so an edit can make an ID fail but cannot hand it to a neighbour.

mod find;
mod part;
mod position;
mod suffix;

pub use find::LookupError;
pub(crate) use part::Part;
pub(crate) use suffix::Suffix;

use crate::node::Node;

const SEPARATOR: &str = "::";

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
        match self.scope() {
            Some(scope) => format!("{}{SEPARATOR}{}", scope.id(), self.segment()),
            None => self.segment(),
        }
    }

    /// Its ID without the file's path. Empty for the file itself.
    pub fn inner_id(self) -> String {
        self.id()
            .get(self.document.path().len() + SEPARATOR.len()..)
            .unwrap_or("")
            .to_owned()
    }

    /// The last segment of its ID.
    pub fn segment(self) -> String {
        match self.parent() {
            Some(_) => format!("{}{}", self.label(), self.suffix()),
            None => self.document.path().to_owned(),
        }
    }

    /// Whether another node in its scope has the same name.
    pub fn shares_name(self) -> bool {
        self.name().is_some() && self.suffix() != Suffix::None
    }

    /// Its segment without the suffix.
    fn label(self) -> &'d str {
        let Some(entry) = self.own_entry() else {
            return self.kind();
        };
        entry.word.as_deref().unwrap_or_else(|| {
            let kind = self.kind();
            let listed = entry.language.labels.iter().find(|(long, _)| *long == kind);
            let endings = ["_statement", "_clause", "_declaration", "_definition"];
            let shortened = || endings.iter().find_map(|ending| kind.strip_suffix(ending));
            listed
                .map(|(_, label)| *label)
                .or_else(shortened)
                .unwrap_or(kind)
        })
    }

    fn suffix(self) -> Suffix {
        match (self.part, self.index) {
            (Some(part), _) => part.suffix,
            (None, 0) => Suffix::None,
            (None, index) => {
                // Apart, because most calls need only names, and those are quick.
                let is_named = self.entry().named;
                let assign = || {
                    let all = self.document.root().descendants();
                    let alike: Vec<_> = all.filter(|node| node.entry().named == is_named).collect();
                    let mut suffixes = vec![Suffix::None; self.document.outline.entries.len()];
                    alike
                        .iter()
                        .zip(suffix::assign(&alike))
                        .for_each(|(node, suffix)| suffixes[node.index as usize] = suffix);
                    suffixes
                };
                self.document.suffixes[usize::from(is_named)].get_or_init(assign)[index as usize]
            }
        }
    }
}
