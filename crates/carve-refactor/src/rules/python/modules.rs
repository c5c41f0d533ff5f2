//! Where Python's imports lead, without knowing `sys.path`.
//!
//! Any folder that is not a package may be on the path. Those that hold the importing file come
//! first, then their `src` folders. A package anywhere else counts if it is the only one of its name.

use rustc_hash::FxHashMap;

use crate::paths;
use crate::project::{FileId, Project};
use crate::rules::{Layout, Module};

pub(super) struct Roots {
    /// For each name, the folders in which it is a top-level module or package.
    holders: FxHashMap<String, Vec<String>>,
    /// The served folder's name, if it is itself a package.
    own_package: Option<String>,
}

fn file(project: &Project, stem: &str) -> Option<FileId> {
    let mut paths = [".py", ".pyi", ".pyw"].into_iter();
    paths.find_map(|extension| project.file_at(&[stem, extension].concat()))
}

pub(super) fn initializer(project: &Project, folder: &str) -> Option<FileId> {
    file(project, &paths::child(folder, "__init__"))
}

/// The module at a path that has no extension.
fn module_at(project: &Project, path: &str) -> Option<Module> {
    let own = initializer(project, path).or_else(|| file(project, path));
    own.map(Module::File)
        .or_else(|| (project.has_folder(path)).then(|| Module::Folder(path.into())))
}

impl Roots {
    pub fn of(project: &Project) -> Self {
        let packages: FxHashMap<_, _> = (project.folders())
            .map(|folder| (folder, initializer(project, folder).is_some()))
            .collect();
        let mut holders: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let files = project.files().map(|file| project.path(file).as_str());
        for path in files.chain(project.folders()).filter(|it| !it.is_empty()) {
            let folder = paths::parent(path);
            if packages.get(folder) == Some(&false) {
                let name = paths::stem(path).to_owned();
                holders.entry(name).or_default().push(folder.to_owned());
            }
        }
        for folders in holders.values_mut() {
            folders.sort();
            folders.dedup();
        }
        let name = project.view.workspace.folder().file_name();
        Self {
            holders,
            own_package: initializer(project, "")
                .and(name.and_then(|it| Some(it.to_str()?.into()))),
        }
    }

    fn absolute(&self, project: &Project, from: &str, dotted: &str) -> Module {
        let path = dotted.replace('.', "/");
        let (top, rest) = path.split_once('/').unwrap_or((&path, ""));
        if self.own_package.as_deref() == Some(top) {
            return module_at(project, rest).unwrap_or(Module::Unknown);
        }
        let under = |root: &str| module_at(project, &paths::child(root, &path));
        let holders = self.holders.get(top).map_or(&[][..], Vec::as_slice);
        let sources = paths::folders(from).map(|folder| paths::child(folder, "src"));
        let near = paths::folders(from).map(str::to_owned).chain(sources);
        let mut near: Vec<_> = (near.filter(|root| holders.contains(root)))
            .filter_map(|root| under(&root))
            .collect();
        let far = holders.iter().filter_map(|root| {
            let is_package = initializer(project, &paths::child(root, top)).is_some();
            Some((under(root)?, is_package || !rest.is_empty()))
        });
        // A plain folder is a package only if nothing else of its name is found.
        let is_file = |module: &Module| matches!(module, Module::File(_));
        if let Some(first) = near.iter().position(is_file) {
            return near.swap_remove(first);
        }
        let far: Vec<_> = far.filter(|(module, _)| is_file(module)).collect();
        match (&far[..], near.into_iter().next()) {
            ([(only, true)], _) => only.clone(),
            (_, Some(folder)) => folder,
            ([], None) if !self.may_be_beside(project, from, &path) => Module::Foreign,
            _ => Module::Unknown,
        }
    }

    /// A file in a package may still be run as a script, which puts its folder on the path.
    fn may_be_beside(&self, project: &Project, from: &str, path: &str) -> bool {
        let is_other = |module: Module| match module {
            Module::File(file) => project.path(file).as_str() != from,
            _ => false,
        };
        let mut folders = [paths::parent(from), ""].into_iter();
        folders.any(|it| module_at(project, &paths::child(it, path)).is_some_and(is_other))
    }
}

impl Layout for Roots {
    fn find(&self, project: &Project, from: FileId, spelling: &str) -> Module {
        let (from, dotted) = (
            project.path(from).as_str(),
            spelling.trim_start_matches('.'),
        );
        let Some(ups) = (spelling.len() - dotted.len()).checked_sub(1) else {
            return self.absolute(project, from, dotted);
        };
        let folder = paths::folders(from).nth(ups);
        folder
            .and_then(|it| module_at(project, &paths::child(it, &dotted.replace('.', "/"))))
            .unwrap_or(Module::Unknown)
    }

    fn submodule(&self, project: &Project, package: &Module, name: &str) -> Option<Module> {
        let folder = match package {
            Module::Folder(folder) => folder,
            Module::File(file) => {
                let path = project.path(*file).as_str();
                (paths::stem(path) == "__init__").then(|| paths::parent(path))?
            }
            _ => return None,
        };
        module_at(project, &paths::child(folder, name))
    }

    fn import_word<'p>(&self, project: &'p Project, file: FileId) -> Option<&'p str> {
        Some(paths::stem(project.path(file).as_str())).filter(|stem| *stem != "__init__")
    }
}
