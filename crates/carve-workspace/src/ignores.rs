//! The ignore files that apply in a folder. Only regular files inside the workspace are read, since
//! a cloned `.gitignore` could be a link to anything.

use std::path::Path;
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// The earlier overrule the later, whichever folder each is in.
pub(crate) const FILES: [&str; 3] = [".carveignore", ".gitignore", EXCLUDES];
pub(crate) const EXCLUDES: &str = ".git/info/exclude";

/// For each of [`FILES`], from the outermost folder in.
#[derive(Clone, Default)]
pub(crate) struct Ignores([Vec<Arc<Gitignore>>; 3]);

impl Ignores {
    /// Adds those of `folder`. `has` says whether it may hold a name, to spare looking.
    pub fn enter(&mut self, folder: &Path, has: impl Fn(&str) -> bool) {
        for (name, found) in FILES.iter().zip(&mut self.0) {
            let is_regular = || {
                folder
                    .join(name)
                    .symlink_metadata()
                    .is_ok_and(|it| it.is_file())
            };
            if name.split('/').next().is_some_and(&has) && is_regular() {
                let mut builder = GitignoreBuilder::new(folder);
                // Like git, go on past a line that is no pattern.
                builder.add(folder.join(name));
                found.extend(builder.build().map(Arc::new));
            }
        }
    }

    pub fn hide(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self
            .0
            .iter()
            .flat_map(|found| found.iter().rev())
            .map(|file| file.matched(path, is_folder));
        matches!(
            verdicts.find(|verdict| !verdict.is_none()),
            Some(Match::Ignore(_))
        )
    }
}
