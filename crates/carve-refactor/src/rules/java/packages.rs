//! Which files are which package, by their `package` clauses.

use rustc_hash::FxHashMap;

use crate::project::{FileId, Project};
use crate::rules::{Layout, Module};

/// The spelling of a file's own package.
pub(super) const OWN: &str = ".";

/// By dotted name. A package that only holds others has no files.
pub(super) struct Packages(FxHashMap<String, Vec<FileId>>);

impl Packages {
    pub fn of(project: &Project) -> Self {
        let mut files: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for file in project.files() {
            let name = project.package(file);
            for (dot, _) in name.match_indices('.') {
                files.entry(name[..dot].to_owned()).or_default();
            }
            files.entry(name.to_owned()).or_default().push(file);
        }
        Self(files)
    }
}

impl Layout for Packages {
    fn find(&self, project: &Project, from: FileId, spelling: &str) -> Module {
        let name = if spelling == OWN {
            project.package(from)
        } else {
            spelling
        };
        self.global(name).unwrap_or(Module::Foreign)
    }

    fn submodule(&self, _: &Project, package: &Module, name: &str) -> Option<Module> {
        let Module::Folder(outer) = package else {
            return None;
        };
        Some(
            self.global(&format!("{outer}.{name}"))
                .unwrap_or(Module::Foreign),
        )
    }

    fn parts(&self, folder: &str) -> &[FileId] {
        self.0.get(folder).map_or(&[], Vec::as_slice)
    }

    fn global(&self, name: &str) -> Option<Module> {
        self.0
            .contains_key(name)
            .then(|| Module::Folder(name.into()))
    }
}
