//! Paths inside the workspace, as text with `/`. The root is empty.

/// The folder that holds `path`.
pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders that hold `path`, innermost first and the root last.
pub(crate) fn folders(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| {
        (!folder.is_empty()).then(|| parent(folder))
    })
}

/// Whether `path` is `folder` or lies under it.
pub(crate) fn holds(folder: &str, path: &str) -> bool {
    let rest = path.strip_prefix(folder);
    rest.is_some_and(|rest| folder.is_empty() || rest.is_empty() || rest.starts_with('/'))
}

pub(crate) fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file's name up to its first dot.
pub(crate) fn stem(path: &str) -> &str {
    name(path).split('.').next().unwrap_or("")
}

/// `name` inside `folder`.
pub(crate) fn child(folder: &str, name: &str) -> String {
    match folder.is_empty() || name.is_empty() {
        true => [folder, name].concat(),
        false => [folder, "/", name].concat(),
    }
}

/// Follows `relative` from `folder`. `None` if it leaves the workspace.
pub(crate) fn join(folder: &str, relative: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(relative.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            name => names.push(name),
        }
    }
    Some(names.join("/"))
}
