//! Only inotify is known to report a change before the call that made it returns, so other systems
//! have no watcher.

use std::path::Path;

use super::{News, WatchId};
use crate::path::WorkspacePath;

pub(crate) enum Watcher {}

impl Watcher {
    pub fn start() -> Option<Self> {
        None
    }

    pub fn has_failed(&self) -> bool {
        match *self {}
    }

    pub fn forget_folders(&self) {}

    pub fn add_repository(&self, _: &Path) {}

    pub fn has_new_excludes(&self) -> bool {
        match *self {}
    }

    pub fn add_folder(&self, _: &WorkspacePath, _: &Path) {}

    pub fn has_room(&self) -> bool {
        match *self {}
    }

    pub fn add_file(&self, _: &Path) -> Option<WatchId> {
        match *self {}
    }

    pub fn news(&self) -> Option<News> {
        match *self {}
    }
}
