//! A change to the workspace, as a value. Nothing happens until it is committed.

use std::sync::Arc;

use carve_syntax::Document;

use crate::path::WorkspacePath;

/// Its steps name separate paths, so their order does not matter.
#[derive(Default)]
pub struct Change {
    pub(crate) steps: Vec<Step>,
}

pub(crate) enum Step {
    /// Holds only while the file still is `before`.
    Edit {
        path: WorkspacePath,
        before: Arc<Document>,
        after: Arc<Document>,
    },
    /// `like` is a file whose permissions the new one gets.
    CreateFile {
        path: WorkspacePath,
        bytes: Vec<u8>,
        like: Option<WorkspacePath>,
    },
    CreateFolder {
        path: WorkspacePath,
    },
    /// A file, a link, or a folder with all that it holds.
    Remove {
        path: WorkspacePath,
    },
    Rename {
        from: WorkspacePath,
        to: WorkspacePath,
    },
}

impl Change {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }
}

impl Step {
    /// The path that it brings into being.
    pub fn makes(&self) -> Option<&WorkspacePath> {
        match self {
            Self::CreateFile { path, .. }
            | Self::CreateFolder { path }
            | Self::Rename { to: path, .. } => Some(path),
            Self::Edit { .. } | Self::Remove { .. } => None,
        }
    }

    /// The path that is gone afterwards.
    pub fn removes(&self) -> Option<&WorkspacePath> {
        match self {
            Self::Remove { path } | Self::Rename { from: path, .. } => Some(path),
            _ => None,
        }
    }
}
