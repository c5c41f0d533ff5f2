//! Which folder is which package, by each `go.mod`.

use rustc_hash::FxHashMap;

use crate::paths;
use crate::project::{FileId, Project};
use crate::rules::{Layout, Module};

/// The spelling of a file's own package.
pub(super) const OWN: &str = ".";

pub(super) struct Packages {
    /// Each module's path and folder, the longest path first.
    modules: Vec<(String, String)>,
    files: FxHashMap<String, Vec<FileId>>,
    /// By the name in the `package` clause. `None` if several have it.
    named: FxHashMap<String, Option<String>>,
}

/// A package's folder. Tests from outside share that, so theirs is marked.
fn key(project: &Project, file: FileId) -> String {
    let folder = paths::parent(project.path(file).as_str());
    match project.package(file).ends_with("_test") {
        true => format!("{folder}\0test"),
        false => folder.to_owned(),
    }
}

impl Packages {
    pub fn of(project: &Project) -> Self {
        let module = |(path, text): (String, String)| {
            let line = text.lines().find_map(|line| line.strip_prefix("module "))?;
            let name = line.split_whitespace().next()?.trim_matches('"');
            Some((name.to_owned(), paths::parent(&path).to_owned()))
        };
        let manifests = project.texts_named(|name| name == "go.mod").into_iter();
        let mut modules: Vec<_> = manifests.filter_map(module).collect();
        modules.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        let (mut files, mut named) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for file in project.files() {
            let (key, name) = (key(project, file), project.package(file));
            let only = named.entry(name.to_owned()).or_insert(Some(key.clone()));
            only.take_if(|only| *only != key);
            files.entry(key).or_default().push(file);
        }
        Self {
            modules,
            files,
            named,
        }
    }
}

impl Layout for Packages {
    fn find(&self, project: &Project, from: FileId, spelling: &str) -> Module {
        if spelling == OWN {
            return Module::Folder(key(project, from).into());
        }
        let in_module = self.modules.iter().filter_map(|(name, folder)| {
            let rest = spelling
                .strip_prefix(name)
                .filter(|it| it.is_empty() || it.starts_with('/'));
            paths::join(folder, rest.or((name == "std").then_some(spelling))?)
        });
        // The served folder may lie inside its module.
        let endings = spelling
            .match_indices('/')
            .map(|(at, _)| spelling[at + 1..].to_owned());
        let endings = endings.filter(|_| self.modules.is_empty());
        let found = in_module
            .chain(endings)
            .find(|it| self.files.contains_key(it));
        found.map_or(Module::Foreign, |it| Module::Folder(it.into()))
    }

    fn parts(&self, folder: &str) -> &[FileId] {
        self.files.get(folder).map_or(&[], Vec::as_slice)
    }

    /// A package's name need not be its folder's.
    fn global(&self, name: &str) -> Option<Module> {
        Some(Module::Folder(self.named.get(name)?.as_deref()?.into()))
    }
}
