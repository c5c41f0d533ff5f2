//! What lasts from one call to the next.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use carve_syntax::{Language, Source};

use crate::cache::Cache;
use crate::derived::Derived;
use crate::entries::{Entry, EntryKind};
use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::listing::Listing;
use crate::outlines::Store;
use crate::path::WorkspacePath;
use crate::policy::Policy;
use crate::root::Root;
use crate::settings::{Settings, Setup};
use crate::shown::Shown;
use crate::state::{self, State};

/// A folder, or one file, that is served.
pub struct Workspace {
    pub(crate) root: Root,
    pub(crate) policy: Policy,
    pub(crate) cache: Cache,
    pub(crate) store: Option<Store>,
    pub(crate) derived: Derived,
    /// Files and folders that count although they are ignored.
    pub(crate) imports: Mutex<Vec<WorkspacePath>>,
    /// Paths seen earlier whose IDs would read as something else once they are gone.
    pub(crate) known_paths: Mutex<HashSet<WorkspacePath>>,
    pub(crate) settings: Settings,
    pub(crate) state: State,
    /// Opened by the first change. Its lock keeps this process's changes apart.
    pub(crate) journal: Mutex<Option<Journal>>,
    pub(crate) shown: Shown,
    pub(crate) listing: Option<Listing>,
}

impl Workspace {
    /// Reads no file but the settings.
    pub fn open(setup: &Setup) -> Result<Self> {
        let home = state::home();
        let (path, settings) = Settings::load(setup, home.as_deref())?;
        let root = Root::open(&path, home.as_deref())?;
        Ok(Self {
            state: State::new(home.as_deref(), &root.folder),
            root,
            settings,
            policy: setup.policy,
            shown: Shown::default(),
            listing: setup.is_lasting.then(Listing::default),
            cache: Cache::default(),
            store: home.as_deref().and_then(Store::new),
            derived: Derived::default(),
            imports: Mutex::default(),
            known_paths: Mutex::default(),
            journal: Mutex::default(),
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The language of a file, going by its name or its shebang. A template that is named `.html`
    /// counts as HTML, and a header as C.
    pub fn language(&self, path: &WorkspacePath) -> &'static Language {
        let start = Language::depends_on_shebang(path.as_str()).then(|| self.start_of(path));
        let start = start.flatten().unwrap_or_default();
        self.settings.languages.of_file(path.as_str(), &start)
    }

    /// The same for what a walk found. Most names without an extension are folders, and looking
    /// for a shebang in each would cost more than the rest of a scan.
    pub fn language_of(&self, entry: &Entry) -> &'static Language {
        match (entry.language, entry.kind) {
            (Some(language), _) => language,
            (None, EntryKind::Folder) => Language::text(),
            (None, _) => self.language(&entry.path),
        }
    }

    /// Enough of a file's text to hold a shebang.
    fn start_of(&self, path: &WorkspacePath) -> Option<String> {
        const LENGTH: u64 = 256;
        let real = self.root.absolute(&self.root.readable(path).ok()?);
        // Opening a pipe would wait for a writer.
        let file = real.is_file().then(|| File::open(real).ok())??;
        let mut bytes = Vec::new();
        file.take(LENGTH).read_to_end(&mut bytes).ok()?;
        Some(Source::decode(&bytes).ok()?.text().to_owned())
    }

    pub fn languages(&self) -> impl Iterator<Item = &'static Language> {
        self.settings.languages.all()
    }

    pub fn language_named(&self, name: &str) -> Result<&'static Language> {
        self.settings
            .languages
            .known(name)
            .map_err(|why| Error::invalid("language", why + "."))
    }

    pub fn folder(&self) -> &Path {
        &self.root.folder
    }

    /// The one file that is served, if it is not a whole folder.
    pub fn only_file(&self) -> Option<&WorkspacePath> {
        self.root.only_file.as_ref()
    }

    /// Makes a file or folder count even if it is ignored.
    pub fn import(&self, path: &str) -> Result<WorkspacePath> {
        let parsed = self.root.parse(&WorkspacePath::default(), path)?;
        let parsed = self
            .only_file()
            .filter(|_| parsed.is_root())
            .unwrap_or(&parsed);
        let real = self.root.readable(parsed)?;
        if !self.root.absolute(&real).exists() {
            return Err(Error::not_found(path, Vec::new()));
        }
        self.include(&real);
        Ok(real)
    }

    pub(crate) fn include(&self, path: &WorkspacePath) {
        if self.is_ignored(path, self.root.absolute(path).is_dir()) {
            lock(&self.imports).push(path.clone());
            self.listing.iter().for_each(Listing::forget);
        }
    }

    /// Notes that `path` is, or was, a real path.
    pub(crate) fn remember(&self, path: &WorkspacePath) {
        let mut names = path.names();
        let first = names.next();
        if names.next().is_none() || first == self.name() {
            lock(&self.known_paths).insert(path.clone());
        }
    }

    /// The folder's own name, which may lead an ID.
    pub(crate) fn name(&self) -> Option<&str> {
        self.root.folder.file_name()?.to_str()
    }
}

/// No state here is left half changed by a panic, so a poisoned lock is still good.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
