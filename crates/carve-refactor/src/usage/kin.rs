//! The members that a call to one member may reach instead.

use carve_workspace::Result;

use super::{Symbols, Usage};
use crate::facts::{ScopeKind, Space, Traits};
use crate::project::{FileId, Project};
use crate::resolve::{Def, Owner, Resolver, Symbol};

/// How hard to look for classes that join two unrelated bases.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// In the files that mention the member.
    Nearby,
    Everywhere,
}

#[derive(Default)]
pub(crate) struct Kin {
    /// The member, what it overrides, and all that override those.
    pub family: Symbols,
    /// Namesakes that may stand in for one of them by their shape alone.
    pub lookalikes: Symbols,
}

impl Usage<'_> {
    pub fn kin(&self, symbols: &Symbols, reach: Reach) -> Result<Kin> {
        let project = self.project;
        let mut kin = Kin {
            family: symbols.clone(),
            lookalikes: Symbols::default(),
        };
        let Some(space) = members(project, symbols)
            .map(|it| project.binding(it).space)
            .next()
        else {
            return Ok(kin);
        };
        let files = match reach {
            Reach::Nearby => self.files.clone(),
            Reach::Everywhere => project.files().collect(),
        };
        let groups = (project.view).each(&files, |&file| self.groups(file, space))?;
        let groups: Vec<_> = groups.into_iter().flatten().collect();
        spread(&mut kin.family, &groups);

        let mut resolver = Resolver::new(project);
        let ours: Vec<_> = members(project, &kin.family).collect();
        for other in members(project, &groups.iter().flatten().copied().collect()) {
            let (symbol, theirs) = (Symbol::Defined(other), project.owner(other));
            let is_alike = |&own: &Def| {
                let own = project.owner(own);
                may_fit(&mut resolver, theirs, own) || may_fit(&mut resolver, own, theirs)
            };
            if !kin.family.contains(&symbol) && ours.iter().any(is_alike) {
                kin.lookalikes.insert(symbol);
            }
        }
        spread(&mut kin.lookalikes, &groups);
        Ok(kin)
    }

    /// For each class of a file, the members of this name that meet in it.
    fn groups(&self, file: FileId, space: Space) -> Vec<Vec<Symbol>> {
        let (project, facts) = (self.project, self.project.facts(file));
        let mut resolver = Resolver::new(project);
        let member = |Owner(file, scope): Owner| {
            let first = project.facts(file).named(scope, &self.name, space).next()?;
            Some(Symbol::Defined(project.first_binding(Def(file, first))))
        };
        let classes = facts.scopes().filter(|&(id, scope)| {
            scope.has_members() && (scope.bases.len() > 1 || member(Owner(file, id)).is_some())
        });
        let lineages = classes.map(|(id, _)| resolver.lineage(Owner(file, id)));
        Vec::from_iter(lineages.map(|it| it.classes.into_iter().filter_map(member).collect()))
    }
}

/// Adds to `symbols` every group that shares one with them.
pub(crate) fn spread(symbols: &mut Symbols, groups: &[Vec<Symbol>]) {
    let mut known = 0;
    while known < symbols.len() {
        known = symbols.len();
        for group in groups {
            if group.iter().any(|it| symbols.contains(it)) {
                symbols.extend(group);
            }
        }
    }
}

/// Those of `symbols` that are members.
pub(crate) fn members(project: &Project, symbols: &Symbols) -> impl Iterator<Item = Def> + use<> {
    let member = |symbol: &Symbol| match *symbol {
        Symbol::Defined(def) if project.scope(project.owner(def)).has_members() => Some(def),
        _ => None,
    };
    let mut all: Vec<_> = symbols.iter().filter_map(member).collect();
    all.sort();
    all.into_iter()
}

/// Whether values of `class` could be used as `interface` without saying so.
fn may_fit(resolver: &mut Resolver, class: Owner, interface: Owner) -> bool {
    let project = resolver.project;
    if project.scope(interface).kind != ScopeKind::Interface {
        return false;
    }
    // Where one type can embed another, each may supply only some of the members.
    if !project.rules.is_dynamic {
        return true;
    }
    // A literal may be only a part of one, unless its own type is known.
    if project.scope(class).kind == ScopeKind::Object {
        let lineage = resolver.lineage(class);
        return lineage.is_incomplete || lineage.classes.len() == 1;
    }
    let facts = project.facts(interface.0);
    let required = (facts.bound_in(interface.1).iter().map(|&id| &facts[id]))
        .filter(|it| !it.traits.contains(Traits::OPTIONAL));
    let classes = resolver.extended(class);
    (classes.into_iter()).any(|class| {
        required
            .clone()
            .all(|it| resolver.may_have(class, &it.name))
    })
}
