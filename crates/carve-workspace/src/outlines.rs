//! Outlines kept on disk, so that the next process need not parse what this one has.
//!
//! An outline is filed under a hash of the build, the language and the text, so it cannot be stale,
//! and every workspace shares the one file. That file is disposable. It has no journal, each row has
//! a checksum, and it is deleted when it is damaged or full. While it is busy, calls do without it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use carve_syntax::{Document, Language, Limit, Source};
use rusqlite::{Connection, ErrorCode, OptionalExtension};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128_with_seed};

use crate::path::WorkspacePath;
use crate::state::{make_private_folder, open_private};
use crate::workspace::lock;

/// At most 256 MB. The transaction lasts as long as the call.
const SET_UP: &str = "
    PRAGMA page_size = 16384;
    PRAGMA max_page_count = 16384;
    PRAGMA cache_size = -8192;
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    BEGIN;
    CREATE TABLE IF NOT EXISTS outlines (
        key INTEGER PRIMARY KEY,
        checksum INTEGER NOT NULL,
        outline BLOB NOT NULL
    );";

pub(crate) struct Store {
    path: PathBuf,
    /// Tells this binary from any other, whose grammars and tables may differ.
    build: u64,
}

impl Store {
    pub fn new(home: &Path) -> Option<Self> {
        let program = std::env::current_exe().ok()?;
        let about = program.metadata().ok()?;
        let build = format!("{:?}", (program, about.len(), about.modified().ok()?));
        Some(Self {
            path: home.join("outlines.sqlite"),
            build: xxh3_64(build.as_bytes()),
        })
    }

    fn connect(&self) -> Option<Connection> {
        make_private_folder(self.path.parent()?).ok()?;
        // Closing a file drops the locks that other connections of this process have on it.
        if !self.path.exists() {
            open_private(&self.path).ok()?;
        }
        let connection = Connection::open(&self.path).ok()?;
        connection.busy_timeout(Duration::ZERO).ok()?;
        match connection.execute_batch(SET_UP) {
            Ok(()) => Some(connection),
            Err(error) => self.after(&error, connection),
        }
    }

    /// Gives the connection back if it is still of use.
    fn after(&self, error: &rusqlite::Error, connection: Connection) -> Option<Connection> {
        if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) {
            return Some(connection).filter(|it| !it.is_autocommit());
        }
        drop(connection);
        let _ = std::fs::remove_file(&self.path);
        None
    }
}

/// One call's use of the store. It is opened by the first file that is not in memory.
pub(crate) struct Outlines<'s> {
    store: Option<&'s Store>,
    connection: OnceLock<Mutex<Option<Connection>>>,
}

impl<'s> Outlines<'s> {
    pub fn new(store: Option<&'s Store>) -> Self {
        let connection = OnceLock::new();
        Self { store, connection }
    }

    /// Parses only a text whose outline is not stored, and stores that.
    pub fn parse(
        &self,
        language: &'static Language,
        path: &WorkspacePath,
        source: Source,
    ) -> Result<Document, Limit> {
        let Some(store) = self.store.filter(|_| language.has_nodes()) else {
            return Document::parse_as(language, path.as_str(), source);
        };
        let seed = xxh3_64_with_seed(language.name().as_bytes(), store.build);
        let hash = xxh3_128_with_seed(source.text().as_bytes(), seed);
        // The checksum takes in the half of the hash that the key has no room for.
        let key = hash as i64;
        let checksum = |packed: &[u8]| xxh3_64_with_seed(packed, (hash >> 64) as u64) as i64;

        let row = self.with(store, |connection| {
            connection
                .prepare_cached("SELECT checksum, outline FROM outlines WHERE key = ?")?
                .query_row([key], |row| <(i64, Vec<u8>)>::try_from(row))
                .optional()
        });
        let source = match row.flatten() {
            Some((sum, packed)) if sum == checksum(&packed) => {
                match Document::unpack(language, path.as_str(), source, &packed) {
                    Ok(document) => return Ok(document),
                    Err(source) => source,
                }
            }
            _ => source,
        };
        let document = Document::parse_as(language, path.as_str(), source)?;
        if let Some(packed) = document.pack() {
            self.with(store, |connection| {
                connection
                    .prepare_cached("REPLACE INTO outlines VALUES (?, ?, ?)")?
                    .execute((key, checksum(&packed), &packed))
            });
        }
        Ok(document)
    }

    fn with<T>(
        &self,
        store: &Store,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Option<T> {
        let mut held = lock(self.connection.get_or_init(|| Mutex::new(store.connect())));
        let result = work(held.as_ref()?);
        (result.map_err(|error| *held = held.take().and_then(|it| store.after(&error, it)))).ok()
    }
}

impl Drop for Outlines<'_> {
    fn drop(&mut self) {
        if let Some(store) = self.store.filter(|_| self.connection.get().is_some()) {
            self.with(store, |connection| connection.execute_batch("COMMIT"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether one call had to parse `text`, whose outline must be right either way.
    fn parses(store: &Store, text: &str) -> bool {
        let (path, source) = (WorkspacePath::default().child("a.py"), Source::new(text));
        let language = Language::of_file(path.as_str(), text);
        let document = Outlines::new(Some(store)).parse(language, &path, source);
        let document = document.unwrap();
        let names = Vec::from_iter(document.root().members().filter_map(|it| it.name()));
        assert_eq!(names, [&text[..1]]);
        document.has_trees()
    }

    #[test]
    fn a_text_is_parsed_once_by_each_build() {
        let home = tempfile::tempdir().unwrap();
        let mut store = Store::new(home.path()).unwrap();
        let texts = ["a = 1\n", "b = 1\n", "a = 1\n", "b = 1\n"];
        assert_eq!(
            texts.map(|it| parses(&store, it)),
            [true, true, false, false]
        );
        store.build += 1;
        assert!(parses(&store, "a = 1\n"));
    }

    #[test]
    fn damage_costs_only_a_parse() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::new(home.path()).unwrap();
        let damages: [fn(&mut Vec<u8>); _] = [
            |bytes| bytes.fill(7),
            |bytes| bytes.truncate(20_000),
            |bytes| bytes[16_384..].fill(0),
            // The name in the outline, which ends the last page.
            |bytes| *bytes.iter_mut().rfind(|it| **it == b'q').unwrap() = b'r',
        ];
        assert!(parses(&store, "q = 1\n"));
        for damage in damages {
            let mut bytes = std::fs::read(&store.path).unwrap();
            damage(&mut bytes);
            std::fs::write(&store.path, bytes).unwrap();
            let [first, _, third] = [(); 3].map(|()| parses(&store, "q = 1\n"));
            assert!(first && !third);
        }
    }

    #[test]
    fn a_busy_store_is_passed_over_and_left_whole() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::new(home.path()).unwrap();
        assert!(parses(&store, "a = 1\n"));
        let other = Connection::open(&store.path).unwrap();
        for hold in [
            "BEGIN EXCLUSIVE",
            "BEGIN IMMEDIATE",
            "BEGIN; SELECT 1 FROM outlines",
        ] {
            other.execute_batch(hold).unwrap();
            assert!(parses(&store, "b = 1\n"));
            other.execute_batch("COMMIT").unwrap();
            assert!(!parses(&store, "a = 1\n"), "{hold}");
        }
    }
}
