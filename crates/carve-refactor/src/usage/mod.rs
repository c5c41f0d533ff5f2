//! Every place where one definition's name is written, with what it stands for there.

mod aliases;
mod kin;

use carve_syntax::Node;
use carve_workspace::Result;
use rustc_hash::FxHashSet;

pub(crate) use self::kin::{Kin, Reach, members, spread};
use crate::facts::{Binding, Expr, Facts, Form, Meaning, Name, ScopeKind, Space, Traits, Use};
use crate::project::{FileId, Project};
use crate::resolve::{Def, Resolution, Resolver, Symbol};

pub(crate) type Symbols = FxHashSet<Symbol>;

/// One place where a name is written.
pub(crate) struct Occurrence {
    pub file: FileId,
    pub used: Use,
    pub resolution: Resolution,
}

impl Occurrence {
    pub fn is_any_of(&self, symbols: &Symbols) -> bool {
        self.resolution.symbols().any(|it| symbols.contains(&it))
    }

    /// Whether it is one of them under that one's own name.
    pub fn spells_any_of(&self, symbols: &Symbols) -> bool {
        let mut referents = self.resolution.referents.iter();
        referents.any(|it| !it.is_aliased && symbols.contains(&it.symbol))
    }

    /// False if it is quoted, or is a member of a value that may as well be of a foreign type.
    pub fn is_firm(&self, project: &Project) -> bool {
        let is_member = members(project, &self.resolution.symbols().collect())
            .next()
            .is_some();
        let is_mixed = is_member && self.resolution.is_foreign && project.rules.is_dynamic;
        self.used.form != Form::Quoted && !is_mixed
    }

    /// The binding whose name it is.
    pub fn binding<'p>(&self, project: &'p Project) -> Option<&'p Binding> {
        project.facts(self.file).bound_by(&self.used)
    }
}

/// Resolves the uses in `files` that are `wanted`.
pub(crate) fn occurrences(
    project: &Project,
    files: &[FileId],
    wanted: impl Fn(FileId, &Use) -> bool + Sync,
) -> Result<Vec<Occurrence>> {
    let by_file = project.view.each(files, |&file| {
        let mut resolver = Resolver::new(project);
        let uses = project.facts(file).uses.iter();
        Vec::from_iter(
            uses.filter(|used| wanted(file, used))
                .map(|&used| Occurrence {
                    file,
                    used,
                    resolution: resolver.resolve(file, used.expr),
                }),
        )
    })?;
    Ok(by_file.into_iter().flatten().collect())
}

pub(crate) fn occurrences_of(
    project: &Project,
    files: &[FileId],
    name: &str,
) -> Result<Vec<Occurrence>> {
    occurrences(project, files, |file, used| {
        project.written(file, used.span) == name
    })
}

pub(crate) struct Usage<'p> {
    pub project: &'p Project<'p>,
    /// The binding that was asked about.
    pub def: Def,
    pub name: Name,
    pub symbols: Symbols,
    /// The files that hold the name as a word.
    pub files: Vec<FileId>,
    pub occurrences: Vec<Occurrence>,
}

/// The binding that a node of the outline makes.
pub(crate) fn definition(project: &Project, file: FileId, node: Node) -> Option<Def> {
    let name = node.name()?.rsplit(['.', ':']).next()?;
    let (facts, inside) = (project.facts(file), (node.head()..node.range().end).into());
    let own = facts.bindings().filter(|(_, it)| {
        it.name == name && it.span.start < it.span.end && crate::facts::Span::holds(inside, it.span)
    });
    let first = own.min_by_key(|(_, it)| it.span.start)?;
    Some(Def(file, first.0))
}

impl<'p> Usage<'p> {
    pub fn of(project: &'p Project<'p>, def: Def) -> Result<Self> {
        let binding = project.binding(def);
        let files = project.mentioning(&binding.name);
        let occurrences = occurrences_of(project, &files, &binding.name)?;
        let is_own = |it: &&Occurrence| {
            it.file == def.0
                && matches!(project.facts(def.0)[it.used.expr], Expr::Bound(id) if id == def.1)
        };
        let own = occurrences.iter().filter(is_own);
        Ok(Self {
            project,
            def,
            name: binding.name.clone(),
            symbols: own.flat_map(|it| it.resolution.symbols()).collect(),
            files,
            occurrences,
        })
    }

    /// Whether an occurrence that could not be resolved might be one of these symbols.
    pub fn might_be(&self, occurrence: &Occurrence, symbols: &Symbols) -> bool {
        let Resolution {
            is_open,
            is_unbound,
            ..
        } = occurrence.resolution;
        let fits = |symbol: &Symbol| match *symbol {
            Symbol::Defined(def) => self.could_reach(occurrence, def),
            Symbol::Module(_) => false,
        };
        (is_open || is_unbound) && symbols.iter().any(fits)
    }

    fn could_reach(&self, occurrence: &Occurrence, def: Def) -> bool {
        let (project, facts) = (self.project, self.project.facts(def.0));
        let (binding, rules) = (project.binding(def), project.rules);
        let is_member = facts[binding.scope].has_members();
        if occurrence.resolution.is_unbound {
            // Without a list of exports, any top-level name may have been handed round.
            let is_shared = facts.is_global || facts.exports == Facts::TOP;
            return is_shared && binding.scope == Facts::TOP;
        }
        match project.facts(occurrence.file)[occurrence.used.expr] {
            Expr::Keyword { .. } => is_member && is_field(facts, binding),
            Expr::Member { space, .. } if is_member => {
                binding.space.intersects(space | Space::STATIC)
            }
            Expr::Member { space, .. } | Expr::Name { space, .. } => {
                let is_of_value = space.intersects(Space::FIELD | Space::METHOD);
                binding.space.intersects(space)
                    && match is_member {
                        true => rules.inherits_plain_names,
                        false => is_exported(facts, binding) && !is_of_value,
                    }
            }
            Expr::Otherwise(..) => is_member && is_field(facts, binding),
            Expr::Module(_) | Expr::Required(_) => false,
            _ => is_exported(facts, binding),
        }
    }
}

fn is_field(facts: &Facts, binding: &Binding) -> bool {
    let is_definition = matches!(binding.meaning, Meaning::Declared(value)
        if matches!(facts[value], Expr::Function { .. } | Expr::Scope(_)));
    !is_definition && !binding.traits.contains(Traits::ATTRIBUTE)
}

/// Whether other files can reach a binding by its own name.
fn is_exported(facts: &Facts, binding: &Binding) -> bool {
    let mut exports = facts.named(facts.exports, &binding.name, Space::all());
    facts[binding.scope].kind == ScopeKind::Module
        && (binding.scope != Facts::TOP || facts.is_global || exports.next().is_some())
}
