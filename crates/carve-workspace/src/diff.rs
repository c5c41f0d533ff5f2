//! A change as a unified diff.

use std::time::Duration;

use carve_syntax::Source;
use similar::TextDiff;

use crate::change::{Change, Step};
use crate::path::WorkspacePath;
use crate::view::View;

/// Enough to place a hunk, since the reply names the node too.
const CONTEXT_LINES: usize = 1;

impl View<'_> {
    /// Taken before the change is committed. It stops soon after `limit` bytes.
    pub fn diff(&self, change: &Change, limit: usize) -> String {
        let mut diff = String::new();
        for step in &change.steps {
            if diff.len() > limit {
                break;
            }
            diff += &match step {
                Step::Edit {
                    path,
                    before,
                    after,
                } => unified(Some((path, before.text())), Some((path, after.text()))),
                Step::CreateFile { path, bytes, .. } => match Source::decode(bytes) {
                    Ok(source) if !bytes.is_empty() => unified(None, Some((path, source.text()))),
                    _ => format!("new file {path}\n"),
                },
                Step::CreateFolder { path } => format!("new folder {path}\n"),
                Step::Remove { path } => match self
                    .read(path)
                    .ok()
                    .and_then(|bytes| Source::decode(&bytes).ok())
                {
                    Some(source)
                        if !source.text().is_empty()
                            && !self.workspace.root.absolute(path).is_symlink() =>
                    {
                        unified(Some((path, source.text())), None)
                    }
                    _ => format!("deleted {path}\n"),
                },
                Step::Rename { from, to } => format!("rename from {from}\nrename to {to}\n"),
            };
        }
        diff
    }
}

fn unified(old: Option<(&WorkspacePath, &str)>, new: Option<(&WorkspacePath, &str)>) -> String {
    let side = |side: Option<(&WorkspacePath, _)>, prefix| {
        side.map_or(("/dev/null".to_owned(), ""), |(path, text)| {
            (format!("{prefix}/{path}"), text)
        })
    };
    let ((old_name, old), (new_name, new)) = (side(old, "a"), side(new, "b"));
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(old, new);
    diff.unified_diff()
        .context_radius(CONTEXT_LINES)
        .header(&old_name, &new_name)
        .to_string()
}
