//! Giving a definition another name, everywhere.
//!
//! The sites are those that the resolver ties to the definition under its own name, so an alias
//! stays as it is. Nothing is trusted until `verify.rs` has resolved the renamed project again.

mod limits;
mod sites;
mod verify;

use std::collections::BTreeMap;

use carve_syntax::{Node, Replacement};
use carve_workspace::{Error, Located, Operation, Result, Retouch, View};

use self::sites::Sites;
use crate::plan::Draft;
use crate::project::Project;
use crate::references::{Hit, Wanted};
use crate::usage::{self, Usage};

#[derive(Debug, Clone)]
pub struct Rename {
    pub id: String,
    pub new_name: String,
    /// Without it, uncertain sites stop the rename.
    pub possible: Option<Possible>,
}

/// What to do with the sites that may or may not refer to the definition.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Possible {
    Include,
    Skip,
}

/// A site, and what is to be written there.
type Renamed = (Hit, String);

impl Rename {
    pub(crate) fn draft(&self, view: &View, index: usize) -> Result<Draft> {
        let no_name = || {
            let advice =
                "To rename a file, use move with file_name. For a key or a heading, use update.";
            let message = format!("{} does not define a name of its own. {advice}", self.id);
            Error::invalid("node_id", message)
        };
        let target = view.locate(&view.resolve(&self.id)?)?.ok_or_else(no_name)?;
        let node = target.node();
        let wanted = Wanted::of(&target).filter(|_| node.name().is_some());
        let wanted = wanted.ok_or_else(no_name)?;
        let (mut warnings, mut file_name) = (Vec::new(), None);
        let renamed = if let Some((project, file)) = Project::around(view, &target.path)? {
            let def = usage::definition(&project, file, node).ok_or_else(no_name)?;
            let (stem, extension) = target.path.name().split_once('.').unwrap_or_default();
            let is_top = project.binding(def).scope == project.facts(file).exports;
            if project.rules.names_files_after_types && is_top && node.name() == Some(stem) {
                file_name =
                    (stem != self.new_name).then(|| format!("{}.{extension}", self.new_name));
            }
            self.resolved(&Usage::of(&project, def)?, &wanted, &mut warnings)?
        } else {
            let range = node.name_range().ok_or_else(no_name)?;
            self.by_name(view, &target, range, &wanted, &mut warnings)?
        };
        let mut draft = Draft::of(Operation::Retouch {
            tool: "rename",
            description: format!("rename {} -> {}", node.id(), self.new_name),
            id: Some(node.id()),
            file_name,
        });
        draft.remarks.warnings = warnings;
        draft.remarks.replaced = Some(renamed.len());
        let mut by_file = BTreeMap::new();
        for (Hit { file, range, .. }, text) in renamed {
            let retouch = by_file.entry(file.path.clone());
            let retouch = retouch.or_insert_with(|| Retouch::new(index, file));
            retouch.replacements.push(Replacement { range, text });
        }
        draft.retouches = by_file.into_values().collect();
        Ok(draft)
    }

    fn resolved(
        &self,
        usage: &Usage,
        wanted: &Wanted,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Renamed>> {
        limits::check_spelling(&usage.name, &self.new_name)?;
        if usage.name == self.new_name {
            return Ok(Vec::new());
        }
        let sites = Sites::of(usage)?;
        warnings.extend(limits::check(
            usage,
            &sites,
            &self.new_name,
            self.possible.is_some(),
        )?);
        let unread = wanted.beside(usage.project)?;
        let mut uncertain = sites.uncertain_hits()?;
        uncertain.extend(unread.iter().cloned());
        let includes = self.settle(&uncertain, warnings)?;
        let mut renamed = sites.renamed(&self.new_name, includes)?;
        verify::check(usage, &sites, &renamed, &self.new_name, includes)?;
        let unread = unread.into_iter().filter(|_| includes);
        renamed.extend(unread.map(|hit| (hit, self.new_name.clone())));
        Ok(renamed)
    }

    /// In a language without rules, only the definition itself is certain.
    fn by_name(
        &self,
        view: &View,
        target: &Located,
        range: std::ops::Range<usize>,
        wanted: &Wanted,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Renamed>> {
        let (node, old_name) = (target.node(), &target.document.text()[range.clone()]);
        limits::check_spelling(old_name, &self.new_name)?;
        let mut siblings = node.scope().into_iter().flat_map(Node::members);
        if let Some(other) = siblings.find(|it| *it != node && it.name() == Some(&self.new_name)) {
            return Err(verify::taken(&self.new_name, &other.id()));
        }
        let mut hits = wanted.anywhere(view)?;
        if !self.settle(&hits, warnings)? {
            hits.clear();
        }
        hits.retain(|hit| (&hit.file.path, &hit.range) != (&target.path, &range));
        hits.push(Hit {
            file: Located::file(&target.path, &target.document),
            range,
            is_certain: true,
        });
        Ok(Vec::from_iter(
            hits.into_iter().map(|hit| (hit, self.new_name.clone())),
        ))
    }

    /// Whether the uncertain sites are renamed too. Fails if the caller has yet to say.
    fn settle(&self, uncertain: &[Hit], warnings: &mut Vec<String>) -> Result<bool> {
        let mut sorted: Vec<_> = uncertain.iter().collect();
        sorted.sort_by_key(|hit| (&hit.file.path, hit.range.start));
        let mut sites: Vec<_> = sorted.into_iter().map(Hit::describe).collect();
        sites.dedup();
        match self.possible {
            _ if sites.is_empty() => Ok(false),
            Some(Possible::Include) => Ok(true),
            Some(Possible::Skip) => {
                warnings.extend(crate::plan::listed("Not renamed, as uncertain", sites));
                Ok(false)
            }
            None => Err(Error::Uncertain {
                message: format!(
                    "Nothing was renamed: these may or may not refer to {}",
                    self.id
                ),
                sites,
            }),
        }
    }
}
