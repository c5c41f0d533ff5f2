//! The edge of the workspace. Every path that a caller names passes through here.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::names::is_named;
use crate::path::WorkspacePath;

pub const SETTINGS_FILE: &str = "carvesettings.toml";

pub(crate) struct Root {
    /// Without links.
    pub folder: PathBuf,
    /// As the person who started the program spelled it.
    spelled: PathBuf,
    /// The one file that is served, if it is not the whole folder.
    pub only_file: Option<WorkspacePath>,
    /// Carve's own state, if it lies inside the workspace. It says which commands are trusted.
    pub state: Option<WorkspacePath>,
}

impl Root {
    pub fn open(path: &Path, state: Option<&Path>) -> Result<Self> {
        let real = dunce::canonicalize(path).map_err(Error::io(path.display()))?;
        let spelled = std::path::absolute(path).map_err(Error::io(path.display()))?;
        let state = state
            .and_then(resolved)
            .and_then(|state| WorkspacePath::within(&real, &state));
        let only_file = real
            .file_name()
            .filter(|_| !real.is_dir())
            .map(|name| WorkspacePath::default().join(name));
        match (only_file, real.parent(), spelled.parent()) {
            (None, ..) => Ok(Self {
                folder: real,
                spelled,
                only_file: None,
                state,
            }),
            (Some(only_file @ Some(_)), Some(folder), Some(spelled)) => Ok(Self {
                folder: folder.to_owned(),
                spelled: spelled.to_owned(),
                only_file,
                state,
            }),
            _ => Err(Error::invalid(
                "path",
                format!("The name of {} is not Unicode.", path.display()),
            )),
        }
    }

    /// Reads a path that is relative to `base`, or absolute. Links are not looked at yet.
    pub fn parse(&self, base: &WorkspacePath, path: &str) -> Result<WorkspacePath> {
        let given = Path::new(path);
        let parsed = match given.is_absolute() {
            true => {
                let inside = given
                    .strip_prefix(&self.folder)
                    .or_else(|_| given.strip_prefix(&self.spelled));
                inside
                    .ok()
                    .and_then(|inside| WorkspacePath::default().join(inside))
            }
            false => base.join(given),
        };
        parsed.ok_or_else(|| outside(path))
    }

    pub fn absolute(&self, path: &WorkspacePath) -> PathBuf {
        self.folder.join(path.as_str())
    }

    /// Whether anything stands at `path`, even a link that leads nowhere.
    pub fn has(&self, path: &WorkspacePath) -> bool {
        self.absolute(path).symlink_metadata().is_ok()
    }

    /// Where `path` leads with every link followed, if it may be read. It need not exist.
    pub fn readable(&self, path: &WorkspacePath) -> Result<WorkspacePath> {
        refuse_unkeepable(path)?;
        let real = self.follow(path)?;
        for path in [path, &real] {
            if let Some(rule) = path
                .names()
                .find_map(hidden_by)
                .or(self.is_state(path).then_some("Carve's state"))
            {
                return Err(hidden(path, rule));
            }
        }
        match &self.only_file {
            Some(only) if real != *only => Err(Error::forbidden(
                "workspace",
                format!("Only {only} is served. Serve its folder to reach {path}."),
            )),
            _ => Ok(real),
        }
    }

    /// Where a write to `path` lands, if it may be written.
    pub fn writable(&self, path: &WorkspacePath) -> Result<WorkspacePath> {
        let real = self.readable(path)?;
        [path, &real]
            .into_iter()
            .try_for_each(|it| self.refuse_settings(it))?;
        Ok(real)
    }

    /// Like [`Self::writable`], for a name that is made or removed: a link there is not followed.
    pub fn replaceable(&self, path: &WorkspacePath) -> Result<WorkspacePath> {
        refuse_unkeepable(path)?;
        let folder = path.parent().filter(|_| self.only_file.is_none());
        let folder = folder.ok_or_else(|| {
            Error::forbidden(
                "workspace",
                format!("{path} is the root of the workspace, or beside the one file served."),
            )
        })?;
        if let Some(rule) = hidden_by(path.name()) {
            return Err(hidden(path, rule));
        }
        let real = self
            .writable(&folder)?
            .join(path.name())
            .ok_or_else(|| outside(path))?;
        self.refuse_settings(&real)?;
        match self.state.as_ref().is_some_and(|state| real.holds(state)) {
            true => Err(Error::forbidden(
                "workspace",
                format!("{path} holds Carve's state, which no tool may touch."),
            )),
            false => Ok(real),
        }
    }

    /// Also refuses whatever the settings are a link to, even if that is not there yet.
    fn refuse_settings(&self, path: &WorkspacePath) -> Result<()> {
        let follow = |link: &PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
        let mut targets =
            std::iter::successors(follow(&self.folder.join(SETTINGS_FILE)), follow).take(40);
        let is_it =
            |target: PathBuf| resolved(&target).is_some_and(|target| target == self.absolute(path));
        match path.names().any(is_settings) || targets.any(is_it) {
            true => Err(Error::forbidden(
                "settings",
                format!("{path} names commands to run, so only a person may change it."),
            )),
            false => Ok(()),
        }
    }

    pub fn is_state(&self, path: &WorkspacePath) -> bool {
        self.state.as_ref().is_some_and(|state| state.holds(path))
    }

    /// Whether a path from the journal is still served, with no link on the way to it.
    pub fn is_direct(&self, path: &WorkspacePath) -> bool {
        let is_served = self.only_file.as_ref().is_none_or(|only| only == path);
        is_served
            && path
                .parent()
                .is_some_and(|folder| self.follow(&folder).is_ok_and(|real| real == folder))
    }

    fn follow(&self, path: &WorkspacePath) -> Result<WorkspacePath> {
        let absolute = self.absolute(path);
        match (dunce::canonicalize(&absolute), path.parent()) {
            (Ok(real), _) => WorkspacePath::within(&self.folder, &real),
            (Err(error), Some(folder))
                if is_absent(&error) && absolute.symlink_metadata().is_err() =>
            {
                self.follow(&folder)?.join(path.name())
            }
            (Err(_), _) if absolute.is_symlink() => {
                return Err(Error::forbidden(
                    "workspace",
                    format!("{path} is a link that leads nowhere."),
                ));
            }
            (Err(cause), folder) => {
                folder.map(|folder| self.follow(&folder)).transpose()?;
                return Err(Error::io(path)(cause));
            }
        }
        .ok_or_else(|| outside(path))
    }
}

/// `path` with its links followed, as far as it exists.
fn resolved(path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|start| {
        Some(
            dunce::canonicalize(start)
                .ok()?
                .join(path.strip_prefix(start).ok()?),
        )
    })
}

/// Whether an error only says that nothing is, or could be, at a path.
pub(crate) fn is_absent(error: &std::io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::NotFound
            | ErrorKind::NotADirectory
            | ErrorKind::InvalidFilename
            | ErrorKind::InvalidInput
    )
}

/// The rule that keeps a file or folder of this name out of the workspace.
pub(crate) fn hidden_by(name: &str) -> Option<&'static str> {
    match name.trim_end_matches(['.', ' ']).rsplit_once('.') {
        _ if is_named(name, ".git") => Some("git"),
        Some((_, extension)) if extension.eq_ignore_ascii_case("crv") => Some("the audit trail"),
        _ => None,
    }
}

pub(crate) fn is_settings(name: &str) -> bool {
    is_named(name, SETTINGS_FILE)
}

fn refuse_unkeepable(path: &WorkspacePath) -> Result<()> {
    // Each folder on the way costs a lookup of its own, and a row in the journal.
    const DEEPEST: usize = 200;
    if path.names().nth(DEEPEST).is_some() {
        let error = format!("A path may go at most {DEEPEST} levels deep. Choose another.");
        return Err(Error::invalid("path", error));
    }
    match path.can_exist() {
        true => Ok(()),
        false => Err(Error::forbidden(
            "workspace",
            format!("{path} cannot name a file on Windows. Use another name."),
        )),
    }
}

fn hidden(path: &WorkspacePath, rule: &'static str) -> Error {
    Error::forbidden(
        rule,
        format!("{path} belongs to {rule}, which no tool reads or writes."),
    )
}

fn outside(path: impl std::fmt::Display) -> Error {
    Error::forbidden(
        "workspace",
        format!("{path} is outside the workspace. Use a path inside it."),
    )
}
