//! Paths as IDs spell them.

use std::fmt;
use std::path::{Component, Path};

use crate::names::is_plain_on_windows;

/// A path inside the workspace, with `/` on every system and no `.` or `..`. The root is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WorkspacePath(String);

impl WorkspacePath {
    /// `None` if `relative` climbs out of this folder's workspace, or is not Unicode.
    pub(crate) fn join(&self, relative: impl AsRef<Path>) -> Option<Self> {
        let mut names: Vec<_> = self.names().collect();
        for component in relative.as_ref().components() {
            match component {
                Component::Normal(name) => names.push(name.to_str()?),
                Component::CurDir => {}
                Component::ParentDir => drop(names.pop()?),
                Component::RootDir | Component::Prefix(_) => return None,
            }
        }
        Some(Self(names.join("/")))
    }

    /// `None` unless `absolute` lies under the workspace's `folder`.
    pub(crate) fn within(folder: &Path, absolute: &Path) -> Option<Self> {
        let inside = absolute.strip_prefix(folder);
        // Windows spells a long path with this prefix, which the shorter folder lacks.
        #[cfg(windows)]
        let inside =
            inside.or_else(|_| absolute.strip_prefix(format!(r"\\?\{}", folder.display())));
        Self::default().join(inside.ok()?)
    }

    /// `name` is one that a folder listed.
    pub(crate) fn child(&self, name: &str) -> Self {
        Self(if self.is_root() {
            name.to_owned()
        } else {
            [&self.0, "/", name].concat()
        })
    }

    /// Whether this system can keep a file at exactly this path.
    pub(crate) fn can_exist(&self) -> bool {
        !cfg!(windows) || self.names().all(is_plain_on_windows)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.0.split('/').filter(|name| !name.is_empty())
    }

    pub fn name(&self) -> &str {
        self.names().next_back().unwrap_or(".")
    }

    pub fn parent(&self) -> Option<Self> {
        (!self.is_root()).then(|| {
            Self(
                self.0
                    .rsplit_once('/')
                    .map_or("", |(folder, _)| folder)
                    .to_owned(),
            )
        })
    }

    /// The folders that hold it, innermost first.
    pub fn folders(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(self.parent(), Self::parent)
    }

    /// This path, which lies under `from`, as it would lie under `to`.
    pub(crate) fn rebased(&self, from: &Self, to: &Self) -> Option<Self> {
        to.join(self.0.strip_prefix(&from.0)?.trim_start_matches('/'))
    }

    /// Whether `other` is this path or lies under it.
    pub fn holds(&self, other: &Self) -> bool {
        self.is_root()
            || other
                .0
                .strip_prefix(&self.0)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// Its ID.
impl fmt::Display for WorkspacePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_root() { "." } else { &self.0 })
    }
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn a_verbatim_path_lies_under_its_plain_folder() {
        let within = |path| WorkspacePath::within(r"C:\app".as_ref(), Path::new(path));
        assert_eq!(within(r"\\?\C:\app\src\a.py").unwrap().as_str(), "src/a.py");
        assert_eq!(within(r"\\?\C:\apple\a.py"), None);
    }
}
