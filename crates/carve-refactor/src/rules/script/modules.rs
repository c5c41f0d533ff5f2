//! Where a script's imports lead: by relative path, `tsconfig.json` and `package.json`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::paths;
use crate::project::{FileId, Project};
use crate::rules::{Layout, Module};

const EXTENSIONS: [&str; 9] = [
    ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts",
];
/// How many configurations may extend each other.
const MOST_EXTENDED: usize = 8;

pub(super) struct Packages {
    /// By the folder that they hold in: patterns with at most one `*`, and the paths that they mean.
    aliases: FxHashMap<String, Vec<(String, Vec<String>)>>,
}

/// The file that a path means, with or without its extension.
fn file_at(project: &Project, path: &str) -> Option<FileId> {
    // TypeScript is imported by the name that it will have once it is compiled.
    let compiled = [
        (".js", ".ts"),
        (".js", ".tsx"),
        (".jsx", ".tsx"),
        (".mjs", ".mts"),
        (".cjs", ".cts"),
    ];
    let sources =
        (compiled.iter()).filter_map(|(js, ts)| Some([path.strip_suffix(js)?, ts].concat()));
    let index = paths::child(path, "index");
    let completed =
        ([path, &index].into_iter()).flat_map(|stem| EXTENSIONS.map(|it| [stem, it].concat()));
    (sources.chain([path.to_owned()]).chain(completed)).find_map(|it| project.file_at(&it))
}

/// The strings in a value, however conditions nest them.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(string) => vec![string],
        Value::Array(all) => all.iter().flat_map(strings).collect(),
        Value::Object(all) => all.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn targets<'a>(folder: &str, relative: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    Vec::from_iter(
        relative
            .into_iter()
            .filter_map(|it| paths::join(folder, it)),
    )
}

impl Packages {
    pub fn of(project: &Project) -> Self {
        let is_config = |name: &str| name.starts_with("tsconfig") || name == "jsconfig.json";
        let texts = project.texts_named(|name| {
            name == "package.json" || is_config(name) && name.ends_with(".json")
        });
        let parse = |(path, text): (String, String)| {
            let value = jsonc_parser::parse_to_serde_value(&text, &Default::default()).ok();
            Some((path, value?))
        };
        let manifests: BTreeMap<String, Value> = texts.into_iter().filter_map(parse).collect();
        let mut packages = Self {
            aliases: FxHashMap::default(),
        };
        for (path, manifest) in &manifests {
            match paths::name(path) {
                "package.json" => packages.add_package(paths::parent(path), manifest),
                _ => packages.add_config(path, &manifests),
            }
        }
        packages
    }

    fn add(&mut self, folder: &str, pattern: String, targets: Vec<String>) {
        let aliases = self.aliases.entry(folder.to_owned()).or_default();
        // The longest prefix wins.
        let prefix = |pattern: &str| pattern.find('*').unwrap_or(usize::MAX);
        let at = aliases.partition_point(|(other, _)| prefix(other) >= prefix(&pattern));
        aliases.insert(at, (pattern, targets));
    }

    fn add_config(&mut self, path: &str, all: &BTreeMap<String, Value>) {
        let extended = |(path, config): &(&String, &Value)| {
            let other = paths::join(paths::parent(path), strings(&config["extends"]).pop()?)?;
            all.get_key_value(&other)
                .or_else(|| all.get_key_value(&(other + ".json")))
        };
        let chain = std::iter::successors(all.get_key_value(path), extended).take(MOST_EXTENDED);
        let option = |name: &str| {
            (chain.clone()).find_map(|(path, it)| {
                Some((paths::parent(path), it["compilerOptions"].get(name)?))
            })
        };
        let base = option("baseUrl").and_then(|(folder, url)| paths::join(folder, url.as_str()?));
        if let Some((folder, Value::Object(patterns))) = option("paths") {
            for (pattern, relative) in patterns {
                let targets = targets(base.as_deref().unwrap_or(folder), strings(relative));
                self.add(paths::parent(path), pattern.clone(), targets);
            }
        }
        if let Some(base) = base {
            self.add(paths::parent(path), "*".into(), targets(&base, ["*"]));
        }
    }

    /// A package of the workspace can be imported by name from anywhere in it.
    fn add_package(&mut self, folder: &str, manifest: &Value) {
        for (pattern, relative) in manifest["imports"].as_object().into_iter().flatten() {
            self.add(folder, pattern.clone(), targets(folder, strings(relative)));
        }
        let Some(name) = manifest["name"].as_str() else {
            return;
        };
        let exports = manifest["exports"].as_object().into_iter().flatten();
        for (path, relative) in exports.filter_map(|(key, it)| Some((key.strip_prefix('.')?, it))) {
            self.add(
                "",
                [name, path].concat(),
                targets(folder, strings(relative)),
            );
        }
        let entries = ["source", "module", "main"]
            .into_iter()
            .filter_map(|key| manifest[key].as_str());
        self.add(
            "",
            name.into(),
            targets(folder, entries.chain(["src", "."])),
        );
        self.add("", format!("{name}/*"), targets(folder, ["*", "src/*"]));
    }
}

impl Layout for Packages {
    fn find(&self, project: &Project, from: FileId, spelling: &str) -> Module {
        let from = project.path(from).as_str();
        if spelling.starts_with('.') {
            let mut path = paths::join(paths::parent(from), spelling);
            if matches!(paths::name(spelling), "" | "." | "..") {
                let main = path
                    .as_ref()
                    .and_then(|it| file_at(project, &paths::child(it, "index")));
                path = main.map(|it| project.path(it).to_string());
            }
            let file = path.and_then(|path| file_at(project, &path));
            return file.map_or(Module::Unknown, Module::File);
        }
        // Bundlers have aliases that no manifest shows.
        let mut may_be_ours =
            spelling.starts_with(['~', '#', '/', '$']) || spelling.starts_with("@/");
        for (pattern, targets) in paths::folders(from)
            .filter_map(|it| self.aliases.get(it))
            .flatten()
        {
            let middle = match pattern.split_once('*') {
                Some((head, tail)) => spelling
                    .strip_prefix(head)
                    .and_then(|it| it.strip_suffix(tail)),
                None => (pattern == spelling).then_some(""),
            };
            let Some(middle) = middle else { continue };
            if let Some(file) =
                (targets.iter()).find_map(|it| file_at(project, &it.replace('*', middle)))
            {
                return Module::File(file);
            }
            may_be_ours |= pattern != "*";
        }
        let unscoped = spelling.trim_start_matches('@');
        let is_folder =
            |top: &str| project.has_folder(top) || project.has_folder(&paths::child("src", top));
        match may_be_ours
            || unscoped
                .split_once('/')
                .is_some_and(|(top, _)| is_folder(top))
        {
            true => Module::Unknown,
            false => Module::Foreign,
        }
    }
}
