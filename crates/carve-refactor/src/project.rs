//! The files of one family of languages, as one call sees them.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use carve_syntax::{Document, Source};
use carve_workspace::{Entries, Entry, EntryKind, Result, View, Words, WorkspacePath};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{Facts, Name, Span};
use crate::resolve::Def;
use crate::rules::{self, Layout, Module, Reader, Rules};
use crate::words;

/// The fast parsers recurse without a limit. A file of this size cannot nest deeply enough to use
/// up the stack, and a longer one is first put to the parser that has a limit.
const SURELY_SHALLOW: usize = 32 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(usize);

#[derive(Clone)]
struct File {
    path: WorkspacePath,
    /// Its place among the entries, unless its text was given.
    entry: Option<usize>,
    source: OnceLock<Arc<Source>>,
    facts: OnceLock<Arc<Facts>>,
    /// Whether the text is only planned, so that nothing made from it should be kept.
    is_draft: bool,
}

/// A file is parsed when it is first asked about. It is read at the start, unless a server knows
/// enough of it to wait until then.
#[derive(Clone)]
pub(crate) struct Project<'v> {
    pub view: &'v View<'v>,
    pub rules: &'static Rules,
    /// Of the whole workspace, in any language.
    pub entries: Entries,
    files: Vec<File>,
    by_path: FxHashMap<String, FileId>,
    /// The folders that hold one of the files, at any depth.
    folders: FxHashSet<String>,
    layout: OnceLock<Arc<dyn Layout>>,
    extension_members: Arc<Mutex<FxHashMap<Name, Vec<Def>>>>,
}

impl<'v> Project<'v> {
    /// The project that `path` belongs to, with its place in it. `None` if its language has no rules.
    pub fn around(view: &'v View<'v>, path: &WorkspacePath) -> Result<Option<(Self, FileId)>> {
        let document = view.document(path)?;
        let Some(rules) = rules::of(document.language()) else {
            return Ok(None);
        };
        let mut project = Self::of(view, rules, Some(path))?;
        let file = project.add(path, None, Some(document.source().clone()));
        Ok(Some((project, file)))
    }

    pub fn of(
        view: &'v View<'v>,
        rules: &'static Rules,
        except: Option<&WorkspacePath>,
    ) -> Result<Self> {
        let entries = view.entries_of(&view.root())?;
        let own = view.select(&entries, |entry| {
            entry.kind == EntryKind::File
                && rules.covers(view.workspace.language_of(entry))
                && Some(&entry.path) != except
        });
        let can_wait = |entry: &Entry| match rules.package {
            Some(_) => entry.heading().is_some_and(|it| it.get().is_some()),
            None => entry.is_known_text(),
        };
        let (waiting, pressing): (Vec<&Entry>, Vec<_>) = own.iter().partition(|it| can_wait(it));
        let sources = view.read_each(pressing, |path, source| Some((path, source)))?;
        let mut project = Self {
            view,
            rules,
            entries: entries.clone(),
            files: Vec::new(),
            by_path: FxHashMap::default(),
            folders: FxHashSet::default(),
            layout: OnceLock::new(),
            extension_members: Arc::default(),
        };
        let (mut waiting, mut sources) = (
            waiting.into_iter().peekable(),
            sources.into_iter().peekable(),
        );
        for entry in own {
            let source = sources.next_if(|(path, _)| **path == entry.path);
            if source.is_some() || waiting.next_if(|it| it.path == entry.path).is_some() {
                let place = entries.element_offset(entry);
                project.add(&entry.path, place, source.map(|(_, source)| source));
            }
        }
        Ok(project)
    }

    fn add(
        &mut self,
        path: &WorkspacePath,
        entry: Option<usize>,
        source: Option<Source>,
    ) -> FileId {
        let id = FileId(self.files.len());
        self.list(id, path);
        self.files.push(File {
            path: path.clone(),
            entry,
            source: source.map_or_default(|it| Arc::new(it).into()),
            facts: OnceLock::new(),
            is_draft: false,
        });
        id
    }

    fn list(&mut self, id: FileId, path: &WorkspacePath) {
        self.by_path.insert(path.as_str().to_owned(), id);
        for folder in crate::paths::folders(path.as_str()) {
            if self.folders.contains(folder) {
                break;
            }
            self.folders.insert(folder.to_owned());
        }
    }

    /// The project as it would be with other texts. Files keep their IDs.
    pub fn with_texts(&self, texts: impl IntoIterator<Item = (FileId, String)>) -> Self {
        let mut draft = self.clone();
        draft.extension_members = Arc::default();
        for (id, text) in texts {
            let file = &mut draft.files[id.0];
            (file.source, file.facts) = (Arc::new(Source::new(&text)).into(), OnceLock::new());
            file.entry = None;
            file.is_draft = true;
        }
        draft
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len()).map(FileId)
    }

    pub fn file_at(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    pub fn has_folder(&self, path: &str) -> bool {
        self.folders.contains(path)
    }

    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.folders.iter().map(String::as_str)
    }

    pub fn path(&self, file: FileId) -> &WorkspacePath {
        &self.files[file.0].path
    }

    pub fn text(&self, file: FileId) -> &str {
        self.source(file).text()
    }

    fn entry(&self, file: FileId) -> Option<&Entry> {
        self.entries.get(self.files[file.0].entry?)
    }

    /// Empty if the file has gone since it was listed.
    fn source(&self, file: FileId) -> &Source {
        self.files[file.0].source.get_or_init(|| {
            let source = self.entry(file).and_then(|it| self.view.read_or_skip(it));
            Arc::new(source.unwrap_or_else(|| Source::new("")))
        })
    }

    /// The package that the file says it is in.
    pub fn package(&self, file: FileId) -> &str {
        let read = || self.rules.package.map_or("", |read| read(self.text(file)));
        match self.entry(file).and_then(Entry::heading) {
            Some(kept) => kept.get_or_init(|| read().into()),
            None => read(),
        }
    }

    pub fn written(&self, file: FileId, span: Span) -> &str {
        self.text(file).get(span.range()).unwrap_or("")
    }

    /// `path:line`.
    pub fn place(&self, file: FileId, span: Span) -> String {
        let before = &self.text(file).as_bytes()[..span.start as usize];
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        format!("{}:{line}", self.path(file))
    }

    /// `None` if the file is past a limit, which the view then reports.
    pub fn document(&self, file: FileId) -> Option<Arc<Document>> {
        let (path, source) = (self.path(file), self.source(file).clone());
        if !self.files[file.0].is_draft {
            return self.view.parse_or_skip(path, source);
        }
        let language = self.view.workspace.language(path);
        Some(
            Document::parse_as(language, path.as_str(), source)
                .ok()?
                .into(),
        )
    }

    /// Whether the fast parsers can be given the file.
    pub fn is_safe_to_parse(&self, file: FileId) -> bool {
        let is_shallow = self.files[file.0].is_draft || self.text(file).len() <= SURELY_SHALLOW;
        is_shallow || self.document(file).is_some()
    }

    pub fn facts(&self, id: FileId) -> &Facts {
        let (file, text) = (&self.files[id.0], self.text(id));
        let read = || match self.rules.reader {
            Reader::OfText(read) => self.is_safe_to_parse(id).then(|| read(&file.path, text))?,
            Reader::OfTree(read) => {
                let (_, tree) = self.document(id)?.trees().into_iter().next()?;
                Some(read(tree.root_node(), text))
            }
        };
        file.facts.get_or_init(|| {
            let facts = match file.is_draft {
                true => read().map(Arc::new),
                false => self.view.workspace.derived(&file.path, text, read),
            };
            facts.unwrap_or_else(|| Arc::new(Facts::unreadable()))
        })
    }

    /// The files in which `word` stands as a whole word.
    pub fn mentioning(&self, word: &str) -> Vec<FileId> {
        let (files, word) = (Vec::from_iter(self.suspects(word)), words::Word::new(word));
        let found = self
            .view
            .select(&files, |&file| word.is_in(self.text(file)));
        found.into_iter().copied().collect()
    }

    /// Those and perhaps others, found without reading any.
    pub fn suspects(&self, word: &str) -> impl Iterator<Item = FileId> {
        let words = Words::of_names([word], false);
        (self.files()).filter(move |&file| self.entry(file).is_none_or(|it| words.may_be_in(it)))
    }

    /// The text of each file with such a name, in any language.
    pub fn texts_named(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
        let wanted = (self.entries.iter())
            .filter(|entry| entry.kind == EntryKind::File && is_wanted(entry.path.name()));
        let read = |Entry { path, .. }: &Entry| {
            let source = self.view.source(path).ok()?;
            Some((path.as_str().to_owned(), source.text().to_owned()))
        };
        wanted.filter_map(read).collect()
    }

    /// Remembers what `find` gives, because it looks through every file.
    pub fn extension_members(&self, name: &str, find: impl FnOnce() -> Vec<Def>) -> Vec<Def> {
        let known = || (self.extension_members.lock()).unwrap_or_else(PoisonError::into_inner);
        let found = known().get(name).cloned();
        found.unwrap_or_else(|| {
            let found = find();
            known().insert(name.into(), found.clone());
            found
        })
    }

    pub fn layout(&self) -> &dyn Layout {
        &**self.layout.get_or_init(|| (self.rules.layout)(self))
    }

    /// The module that `file` means by `spelling`.
    pub fn module(&self, file: FileId, spelling: &str) -> Module {
        self.layout().find(self, file, spelling)
    }
}
