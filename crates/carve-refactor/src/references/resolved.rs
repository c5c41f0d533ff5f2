//! References by scopes and imports.

use carve_syntax::Node;
use carve_workspace::{Located, Result};

use super::{Hit, Mention};
use crate::facts::{Expr, Form, Meaning, ScopeKind, Span};
use crate::paths;
use crate::project::{FileId, Project};
use crate::resolve::{Def, Symbol};
use crate::usage::{self, Occurrence, Reach, Symbols, Usage};

/// `None` if the node binds no name that the resolver knows.
pub(super) fn hits(project: &Project, file: FileId, node: Node) -> Result<Option<Vec<Hit>>> {
    let sites = match usage::definition(project, file, node) {
        _ if node.parent().is_none() => importers(project, file)?,
        Some(def) => uses(&Usage::of(project, def)?)?,
        None => return Ok(None),
    };
    hits_in(project, sites).map(Some)
}

/// Parses the files of some sites, each with whether it is certain.
pub(crate) fn hits_in(project: &Project, mut sites: Vec<(FileId, Span, bool)>) -> Result<Vec<Hit>> {
    sites.sort();
    let mut by_file: Vec<_> = sites.chunk_by(|a, b| a.0 == b.0).collect();
    // The largest first, so that no core is left with one at the end.
    by_file.sort_by_key(|sites| std::cmp::Reverse(project.text(sites[0].0).len()));
    let hits = project.view.each(&by_file, |sites| {
        let (path, document) = (project.path(sites[0].0), project.document(sites[0].0)?);
        Some(Vec::from_iter(sites.iter().map(
            |&(_, span, is_certain)| Hit {
                file: Located::file(path, &document),
                range: span.range(),
                is_certain,
            },
        )))
    })?;
    Ok(hits.into_iter().flatten().flatten().collect())
}

fn uses(usage: &Usage) -> Result<Vec<(FileId, Span, bool)>> {
    let (project, kin) = (usage.project, usage.kin(&usage.symbols, Reach::Nearby)?);
    // A call through an interface may arrive here. A call to another class cannot.
    let mut related = kin.family.clone();
    let kind = |def: Def| project.scope(project.owner(def)).kind;
    let interfaces = usage::members(project, &kin.lookalikes)
        .filter(|&def| matches!(kind(def), ScopeKind::Interface | ScopeKind::Object));
    related.extend(interfaces.map(Symbol::Defined));

    // Which overload a call means depends on types that are not followed.
    let own = project.binding(usage.def);
    let mut namesakes = project
        .facts(usage.def.0)
        .named(own.scope, &own.name, own.space);
    let is_overloaded = project.rules.has_overloads && namesakes.nth(1).is_some();

    let certainty = |it: &Occurrence| {
        let binding = it.binding(project).filter(|it| it.link().is_none());
        let is_key =
            binding.is_some_and(|key| project.facts(it.file)[key.scope].kind == ScopeKind::Object);
        let is_own = it.is_any_of(&usage.symbols);
        let is_definition = binding.is_some_and(|binding| {
            std::ptr::eq(binding, project.binding(usage.def))
                || !is_key && matches!(binding.meaning, Meaning::Declared(_))
        });
        if is_definition || it.used.form == Form::Reflected {
            None
        } else if is_own || is_key && it.is_any_of(&kin.family) {
            Some(it.is_firm(project) && !is_overloaded)
        } else {
            (it.is_any_of(&related) || usage.might_be(it, &usage.symbols)).then_some(false)
        }
    };
    let aliased = usage.aliased()?;
    let all = usage.occurrences.iter().chain(&aliased);
    let own = (usage.def.0, project.binding(usage.def).span);
    let all = all.filter(|it| (it.file, it.used.span) != own);
    Ok(Vec::from_iter(all.filter_map(|it| {
        Some((it.file, it.used.span, certainty(it)?))
    })))
}

/// The places that name a file as a module.
fn importers(project: &Project, file: FileId) -> Result<Vec<(FileId, Span, bool)>> {
    let path = project.path(file).as_str();
    let names = [paths::stem(path), paths::name(paths::parent(path))];
    let files = match project.layout().import_word(project, file) {
        Some(word) => project.mentioning(word),
        None => project.files().collect(),
    };
    let found = usage::occurrences(project, &files, |other, used| {
        matches!(
            project.facts(other)[used.expr],
            Expr::Module(_) | Expr::Required(_)
        ) || names.contains(&project.written(other, used.span))
    })?;
    let module = Symbols::from_iter([Symbol::Module(file)]);
    let found = found.into_iter().filter(|it| it.is_any_of(&module));
    Ok(found.map(|it| (it.file, it.used.span, true)).collect())
}

/// The definitions outside `node` that it uses, in the order of their first use.
pub(super) fn definitions_used(
    project: &Project,
    file: FileId,
    node: Node,
) -> Result<Vec<Mention>> {
    let inside = Span::from(node.range());
    let mut found = usage::occurrences(project, &[file], |_, used| inside.holds(used.span))?;
    found.sort_by_key(|it| it.used.span);
    let mut seen = Symbols::default();
    let symbols = found.iter().flat_map(|it| it.resolution.symbols());
    let outside = symbols.filter_map(|symbol| match symbol {
        Symbol::Defined(def) if def.0 != file || !inside.holds(project.binding(def).span) => {
            seen.insert(symbol).then_some(def)
        }
        _ => None,
    });
    let mentions = project.view.each(&Vec::from_iter(outside), |&def| {
        let (binding, document) = (project.binding(def), project.document(def.0)?);
        let node = document.node_around(binding.span.range()).named_ancestor();
        // A parameter or a local variable is not a node.
        let is_own = usage::definition(project, def.0, node) == Some(def);
        is_own.then(|| Mention::of(node))
    })?;
    Ok(mentions.into_iter().flatten().collect())
}
