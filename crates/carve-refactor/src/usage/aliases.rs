//! The other names that imports and exports give to a definition.

use carve_workspace::Result;
use rustc_hash::FxHashSet;

use super::{Occurrence, Usage, occurrences_of};
use crate::facts::{Binding, Expr, Name};
use crate::project::FileId;
use crate::resolve::{Resolver, WHOLE_EXPORT};

/// Exports that an import takes without writing their name.
const NAMELESS: [&str; 2] = ["default", WHOLE_EXPORT];

impl Usage<'_> {
    /// The places where it is used under another name.
    pub fn aliased(&self) -> Result<Vec<Occurrence>> {
        let project = self.project;
        let mut seen: FxHashSet<_> = (self.files.iter())
            .map(|&file| (self.name.clone(), file))
            .collect();
        let mut pending = vec![(self.name.clone(), self.files.clone())];
        let (mut found, mut exported) = (Vec::new(), FxHashSet::default());
        while let Some((name, files)) = pending.pop() {
            if name != self.name {
                let all = occurrences_of(project, &files, &name)?.into_iter();
                found.extend(all.filter(|it| it.is_any_of(&self.symbols)));
            }
            let links = (project.view).each(&files, |&file| self.links(file, &name))?;
            for (&file, links) in files.iter().zip(links) {
                for link in links {
                    let is_export = link.scope == project.facts(file).exports;
                    let mut files = match project.layout().import_word(project, file) {
                        _ if !is_export => vec![file],
                        word if NAMELESS.contains(&link.name.as_str()) => {
                            word.map_or(project.files().collect(), |it| project.mentioning(it))
                        }
                        _ if link.name == self.name || !exported.insert(&link.name) => continue,
                        _ => project.mentioning(&link.name),
                    };
                    files.retain(|&file| seen.insert((link.name.clone(), file)));
                    pending.extend((!files.is_empty()).then(|| (link.name.clone(), files)));
                }
            }
        }
        Ok(found)
    }

    /// The imports and exports in a file that lead to the definition by way of `name`.
    fn links(&self, file: FileId, name: &Name) -> Vec<&Binding> {
        let (facts, mut resolver) = (self.project.facts(file), Resolver::new(self.project));
        let is_nameless = NAMELESS.contains(&name.as_str());
        let leads_there = |binding: &&Binding| {
            let is_by_name = |target: &_| match &facts[*target] {
                Expr::Name { name: own, .. } | Expr::Member { name: own, .. } => {
                    own == name || is_nameless && own == "default"
                }
                _ => is_nameless,
            };
            binding.link().filter(is_by_name).is_some_and(|target| {
                let resolution = resolver.resolve(file, target);
                resolution.symbols().any(|it| self.symbols.contains(&it))
            })
        };
        let bindings = facts.bindings().map(|(_, binding)| binding);
        bindings.filter(leads_there).collect()
    }
}
