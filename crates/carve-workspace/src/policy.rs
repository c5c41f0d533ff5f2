//! Whether a change may be made. Every change passes here, whichever tool planned it.

use std::collections::BTreeMap;

use crate::change::Step;
use crate::disk::{Kind, Op, may_write};
use crate::error::{Error, Result};
use crate::path::WorkspacePath;
use crate::root::{hidden_by, is_settings};
use crate::workspace::Workspace;

/// What the person who started the program allows.
#[derive(Debug, Clone, Copy, Default)]
pub struct Policy {
    pub read_only: bool,
    pub no_create: bool,
    pub no_delete: bool,
    /// Lets the settings' tools, compiled grammars and untrusted formatters run.
    pub allow_custom_tools: bool,
}

impl Policy {
    pub fn permit_writing(self) -> Result<()> {
        refuse_if(self.read_only, "--read-only", "change anything")
    }

    pub(crate) fn permit_creating(self) -> Result<()> {
        self.permit_writing()?;
        refuse_if(self.no_create, "--no-create", "create files or folders")
    }
}

fn refuse_if(is_refused: bool, flag: &'static str, deed: &str) -> Result<()> {
    match is_refused {
        true => Err(Error::forbidden(
            flag,
            format!(
                "Carve was started with {flag}, so it cannot {deed}. Ask the person who started it."
            ),
        )),
        false => Ok(()),
    }
}

impl Workspace {
    /// Every change passes here, undo and export included.
    pub(crate) fn permit_ops(&self, ops: &[Op]) -> Result<()> {
        let policy = self.policy;
        ops.iter().try_for_each(|op| {
            policy.permit_writing()?;
            refuse_if(
                policy.no_delete && op.removes(),
                "--no-delete",
                "delete or move files and folders",
            )?;
            if op.makes() {
                policy.permit_creating()?;
            }
            let is_read_only = || {
                let path = self.root.absolute(op.path());
                path.symlink_metadata()
                    .is_ok_and(|it| it.permissions().readonly() || !may_write(&path))
            };
            let is_file = matches!(op, Op::Set { before: Some(thing), .. } if thing.is(Kind::File));
            match is_file && op.contents().is_some() && is_read_only() {
                true => Err(Error::forbidden(
                    "read-only file",
                    format!("{} is read-only. Make it writable first.", op.path()),
                )),
                false => Ok(()),
            }
        })
    }

    /// Whether the paths may be touched, and are separate. Fails with the index of the step at fault.
    pub(crate) fn permit_steps(&self, steps: &[Step]) -> Result<(), (usize, Error)> {
        // With each path, whether others may lie under it. Sorted, a path comes right before those.
        let mut claimed = BTreeMap::new();
        for (index, step) in steps.iter().enumerate() {
            for path in self.permit_step(step).map_err(|error| (index, error))? {
                let key: Vec<String> = path.names().map(str::to_owned).collect();
                let is_shared = matches!(step, Step::CreateFolder { .. });
                if claimed
                    .insert(key, (path.clone(), index, is_shared))
                    .is_some()
                {
                    return Err((index, clash(&path)));
                }
            }
        }
        let claimed: Vec<_> = claimed.into_values().collect();
        match claimed
            .windows(2)
            .find(|pair| !pair[0].2 && pair[0].0.holds(&pair[1].0))
        {
            Some(pair) => Err((pair[0].1.max(pair[1].1), clash(&pair[0].0))),
            None => Ok(()),
        }
    }

    /// Returns the real paths that it touches.
    fn permit_step(&self, step: &Step) -> Result<Vec<WorkspacePath>> {
        let mut touched = Vec::new();
        if let Step::Edit { path, .. } = step {
            touched.push(self.root.writable(path)?);
        }
        if let Some(path) = step.removes() {
            let real = self.root.replaceable(path)?;
            self.refuse_protected_contents(&real)?;
            touched.push(real);
        }
        if let Some(path) = step.makes() {
            let real = self.root.replaceable(path)?;
            if self.root.has(&real) {
                return Err(Error::Exists(path.to_string()));
            }
            let mut folders = real.folders();
            if let Some(file) = folders
                .find(|it| self.root.absolute(it).exists())
                .filter(|it| !self.root.absolute(it).is_dir())
            {
                return Err(Error::Exists(file.to_string()));
            }
            touched.push(real);
        }
        Ok(touched)
    }

    /// Removing a folder would remove a repository or settings inside it too.
    fn refuse_protected_contents(&self, path: &WorkspacePath) -> Result<()> {
        let contents = walkdir::WalkDir::new(self.root.absolute(path)).follow_root_links(false);
        let is_protected = |name: &str| hidden_by(name) == Some("git") || is_settings(name);
        match contents
            .into_iter()
            .flatten()
            .find(|entry| entry.file_name().to_str().is_some_and(is_protected))
        {
            Some(entry) => Err(Error::forbidden(
                "workspace",
                format!(
                    "{path} holds {}, which no tool may remove or move.",
                    entry.file_name().display()
                ),
            )),
            None => Ok(()),
        }
    }
}

fn clash(path: &WorkspacePath) -> Error {
    Error::invalid(
        "operations",
        format!(
            "{path} is touched twice: under two names, or while it is made, moved or deleted. Send the operations in separate calls."
        ),
    )
}
