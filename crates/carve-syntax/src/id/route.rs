//! The names that lead to a definition, which are not always those of the nodes around it.
//!
//! ```text
//! impl Tank { fn drain() {} }              Tank::drain     the block lends its type
//! func (t *Tank) Drain() {}                Tank::Drain     the definition has a qualifier
//! namespace a { … } namespace a { f(); }   a::f            blocks of one name share their members
//! ```

use super::SEPARATOR;
use crate::language::{Home, Role, Standing};
use crate::node::Node;

impl<'d> Node<'d> {
    fn standing(self) -> Option<&'d Standing> {
        self.own_entry()?.standing.as_deref()
    }

    pub(crate) fn qualifier(self) -> Option<&'d str> {
        self.standing()?.qualifier.as_deref()
    }

    /// Another name that finds it, like the tag of a `typedef struct`.
    pub fn alias(self) -> Option<&'d str> {
        self.standing()?.alias.as_deref()
    }

    pub(super) fn home(self) -> &'d Home {
        self.standing().map_or(&Home::Own, |it| &it.home)
    }

    /// Whether it only announces a definition, like a C prototype.
    pub fn is_forward(self) -> bool {
        self.standing().is_some_and(|it| it.is_forward)
    }

    /// The path of the type whose members it holds, if it is a block like `impl Tank`.
    pub fn extended_type(self) -> Option<&'d str> {
        match self.home() {
            Home::Type(path) => Some(path),
            _ => None,
        }
    }

    /// The name of the type or namespace that it is a member of, wherever it stands.
    pub fn owner_name(self) -> Option<&'d str> {
        let scope = self.scope().filter(|it| it.role() == Role::Class);
        match self.qualifier().or_else(|| scope?.extended_type()) {
            Some(path) => path.rsplit(SEPARATOR).next(),
            None if *scope?.home() == Home::Outer => scope?.owner_name(),
            None => scope?.name(),
        }
    }

    /// Its qualifier, if it has one, and its label.
    pub(super) fn own_path(self) -> impl Iterator<Item = &'d str> {
        self.qualifier().into_iter().chain([self.label()])
    }

    /// What stands for it in the IDs of the definitions inside it, unless that is its own segment.
    pub(super) fn lent_path(self) -> Option<impl Iterator<Item = &'d str>> {
        let parts = match self.home() {
            Home::Own => return None,
            Home::Shared => [self.qualifier(), self.name()],
            Home::Type(path) => [None, Some(&**path)],
            Home::Outer => [None, None],
        };
        Some(parts.into_iter().flatten())
    }

    /// What the IDs of the definitions inside it start with.
    pub(super) fn id_for_definitions(self) -> String {
        match (self.lent_path(), self.scope()) {
            (Some(lent), Some(scope)) => {
                lent.fold(scope.id_for_definitions(), |id, part| id + SEPARATOR + part)
            }
            _ => self.id(),
        }
    }

    /// Whether an ID may start with it and leave out the namespaces around it.
    pub(super) fn is_type_in_namespace(self) -> bool {
        let scopes = || std::iter::successors(self.scope(), |it| it.scope());
        (self.role() == Role::Class || self.qualifier().is_some())
            && scopes().nth(1).is_some()
            && scopes().all(|it| *it.home() == Home::Shared || it.parent().is_none())
    }
}
