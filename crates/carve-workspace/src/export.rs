//! Copying the workspace to another place.

use std::path::{Path, PathBuf};

use crate::change::{Change, Step};
use crate::entries::{Entry, EntryKind};
use crate::error::{Error, Result};
use crate::journal::Summary;
use crate::path::WorkspacePath;
use crate::root::is_settings;
use crate::view::View;
use crate::writer::Writer;

impl Writer<'_> {
    /// Copies the files among `entries` into the folder `output`, or a single served file to the
    /// file `output`. A file that is there with other content stops it. Returns the absolute path.
    pub fn export(&self, entries: &[Entry], output: &str, anywhere: bool) -> Result<PathBuf> {
        let root = &self.view.workspace.root;
        self.view.workspace.policy.permit_creating()?;
        let inside = root
            .parse(&WorkspacePath::default(), output)
            .and_then(|path| root.writable(&path).map(|real| (path, real)));
        match inside {
            Ok((path, real)) => {
                let mut change = self.view.copies(entries, &real)?;
                let summary = Summary {
                    description: format!("export {path}"),
                    operation: "export".to_owned(),
                    ..Summary::default()
                };
                if !change.ops.is_empty() {
                    self.make(&mut change, summary, Vec::new())?;
                }
                Ok(root.absolute(&path))
            }
            Err(Error::Forbidden {
                rule: "workspace", ..
            }) if anywhere => self.view.export_outside(entries, &root.folder.join(output)),
            Err(error) => Err(error),
        }
    }
}

impl View<'_> {
    fn copies(&self, entries: &[Entry], output: &WorkspacePath) -> Result<Change> {
        if output.is_root() || self.workspace.only_file().is_some() {
            return Err(Error::invalid(
                "output_path",
                "That is the workspace itself, whose edits are on disk already. Give another path, or none.",
            ));
        }
        let mut steps = Vec::new();
        for from in files(entries).filter(|from| !output.holds(from) && !is_settings(from.name())) {
            self.check_cancelled()?;
            let (bytes, path) = (
                self.read(from)?,
                self.workspace.root.parse(output, from.as_str())?,
            );
            if self.read(&path).ok().as_ref() != Some(&bytes) {
                steps.push(Step::CreateFile {
                    path,
                    bytes,
                    like: Some(from.clone()),
                });
            }
        }
        self.workspace.change(steps).map_err(|(_, error)| error)
    }

    /// For a person's own command, so the workspace's rules do not apply there.
    fn export_outside(&self, entries: &[Entry], output: &Path) -> Result<PathBuf> {
        let is_one_file = self.workspace.only_file().is_some();
        let pairs = files(entries).map(|from| {
            (
                from,
                if is_one_file {
                    output.to_owned()
                } else {
                    output.join(from.as_str())
                },
            )
        });
        let mut missing = Vec::new();
        for (from, to) in pairs {
            match to.symlink_metadata() {
                Err(_) => missing.push((from, to)),
                Ok(there)
                    if there.is_file() && std::fs::read(&to).ok() == Some(self.read(from)?) => {}
                Ok(_) => return Err(Error::Exists(to.display().to_string())),
            }
        }
        for (done, (from, to)) in missing.iter().enumerate() {
            let folder = to.parent().map_or(Ok(()), std::fs::create_dir_all);
            folder
                .and_then(|()| std::fs::copy(self.workspace.root.absolute(from), to))
                .map_err(Error::io(to.display()))?;
            self.task.report(done as u64 + 1, missing.len() as u64);
        }
        Ok(dunce::canonicalize(output).unwrap_or_else(|_| output.to_owned()))
    }
}

fn files(entries: &[Entry]) -> impl Iterator<Item = &WorkspacePath> {
    entries
        .iter()
        .filter(|entry| entry.kind != EntryKind::Folder)
        .map(|entry| &entry.path)
}
