//! Which file is which module, by Cargo's conventions and each `Cargo.toml`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::paths;
use crate::project::{FileId, Project};
use crate::rules::{Layout, Module};
use crate::words::Word;

/// Any other spelling is the path of a `mod` item.
pub(super) const PARENT: &str = "super";
pub(super) const ROOT: &str = "crate";

pub(super) struct Crates {
    libraries: FxHashMap<String, FileId>,
    roots: FxHashSet<FileId>,
}

impl Crates {
    pub fn of(project: &Project) -> Self {
        let (mut libraries, mut roots) = (FxHashMap::default(), FxHashSet::default());
        let mut target_folders = FxHashSet::default();
        for (path, text) in project.texts_named(|name| name == "Cargo.toml") {
            let folder = paths::parent(&path);
            let manifest = toml::Value::Table(text.parse().unwrap_or_default());
            let file = |path: &str| project.file_at(&paths::join(folder, path)?);
            let key = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
            let library = file(key("lib", "path").unwrap_or("src/lib.rs"));
            let name = key("lib", "name").or(key("package", "name"));
            libraries.extend(name.map(|it| it.replace('-', "_")).zip(library));
            let targets = ["bin", "test", "example", "bench"].into_iter();
            let targets = targets
                .filter_map(|kind| manifest.get(kind)?.as_array())
                .flatten();
            let targets = targets.filter_map(|it| file(it.get("path")?.as_str()?));
            roots.extend(targets.chain(library).chain(file("build.rs")));
            target_folders.extend(
                ["src/bin", "tests", "examples", "benches"].map(|it| paths::child(folder, it)),
            );
        }
        roots.extend(project.files().filter(|&file| {
            let path = project.path(file).as_str();
            matches!(paths::name(path), "lib.rs" | "main.rs")
                || target_folders.contains(paths::parent(path))
        }));
        Self { libraries, roots }
    }

    fn child(&self, project: &Project, from: FileId, spelling: &str) -> Option<FileId> {
        let path = project.path(from).as_str();
        if spelling.ends_with(".rs") {
            return project.file_at(&paths::join(paths::parent(path), spelling)?);
        }
        let folder = match self.roots.contains(&from) || paths::name(path) == "mod.rs" {
            true => paths::parent(path),
            false => path.trim_end_matches(".rs"),
        };
        let stem = paths::child(folder, spelling.trim_start_matches("r#"));
        [".rs", "/mod.rs"]
            .into_iter()
            .find_map(|it| project.file_at(&[&stem, it].concat()))
    }

    fn parent(&self, project: &Project, file: FileId) -> Option<FileId> {
        let path = project.path(file).as_str();
        let own = path
            .strip_suffix("/mod.rs")
            .unwrap_or(path.trim_end_matches(".rs"));
        let (folder, declaration) = (paths::parent(own), format!("mod {}", paths::name(own)));
        let named = [format!("{folder}.rs"), paths::child(folder, "mod.rs")];
        let mut roots: Vec<_> = self.roots.iter().copied().collect();
        roots.retain(|&it| paths::parent(project.path(it).as_str()) == folder);
        roots.sort_by_key(|&it| project.path(it));
        let mut candidates = named
            .iter()
            .filter_map(|it| project.file_at(it))
            .chain(roots);
        candidates.find(|&it| it != file && Word::new(&declaration).is_in(project.text(it)))
    }
}

impl Layout for Crates {
    fn find(&self, project: &Project, from: FileId, spelling: &str) -> Module {
        let found = match spelling {
            PARENT => self.parent(project, from),
            ROOT => std::iter::successors(Some(from), |&it| self.parent(project, it))
                .find(|it| self.roots.contains(it)),
            child => self.child(project, from, child),
        };
        found.map_or(Module::Unknown, Module::File)
    }

    fn global(&self, name: &str) -> Option<Module> {
        self.libraries.get(name).copied().map(Module::File)
    }
}
