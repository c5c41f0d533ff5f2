//! The files of one family of languages, as one call sees them.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use carve_syntax::{Document, Source};
use carve_workspace::{Entry, EntryKind, Result, View, WorkspacePath};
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
    source: Arc<Source>,
    facts: OnceLock<Arc<Facts>>,
    /// Whether the text is only planned, so that nothing made from it should be kept.
    is_draft: bool,
}

/// Every file is read at the start, and parsed when it is first asked about.
#[derive(Clone)]
pub(crate) struct Project<'v> {
    pub view: &'v View<'v>,
    pub rules: &'static Rules,
    /// Of the whole workspace, in any language.
    pub entries: Arc<Vec<Entry>>,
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
        let file = project.add(path.clone(), document.source().clone());
        Ok(Some((project, file)))
    }

    pub fn of(
        view: &'v View<'v>,
        rules: &'static Rules,
        except: Option<&WorkspacePath>,
    ) -> Result<Self> {
        let entries = Arc::new(view.entries_of(&view.root())?);
        let own = entries.iter().filter(|entry| {
            rules.covers(view.workspace.language_of(entry)) && Some(&entry.path) != except
        });
        let sources = view.read_each(own, |path, source| Some((path.clone(), source)))?;
        let mut project = Self {
            view,
            rules,
            entries,
            files: Vec::new(),
            by_path: FxHashMap::default(),
            folders: FxHashSet::default(),
            layout: OnceLock::new(),
            extension_members: Arc::default(),
        };
        for (path, source) in sources {
            project.add(path, source);
        }
        Ok(project)
    }

    fn add(&mut self, path: WorkspacePath, source: Source) -> FileId {
        let id = FileId(self.files.len());
        self.list(id, &path);
        self.files.push(File {
            path,
            source: Arc::new(source),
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
            (file.source, file.facts) = (Arc::new(Source::new(&text)), OnceLock::new());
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
        self.files[file.0].source.text()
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
        let file = &self.files[file.0];
        let (path, source) = (&file.path, Source::clone(&file.source));
        if !file.is_draft {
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
        let file = &self.files[id.0];
        let text = file.source.text();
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
        let word = words::Word::new(word);
        let files = self.files();
        files.filter(|&file| word.is_in(self.text(file))).collect()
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
