//! From any accepted form of an ID to a folder, a file or a node.

mod nearest;

use std::sync::Arc;

use carve_syntax::{Document, LookupError, Node, NodeKey};

use crate::entries::{Entries, Entry, EntryKind};
use crate::error::{Error, Result};
use crate::path::WorkspacePath;
use crate::root::is_absent;
use crate::view::View;
use crate::words::Words;
use crate::workspace::lock;

const CANDIDATES: usize = 6;

/// What the first Carve calls the root of a single file, by language.
const FILE_HEADS: &[&str] = &[
    "module",
    "program",
    "document",
    "stylesheet",
    "stream",
    "source_file",
];

/// What an ID names. A file is not read until something needs its text.
#[derive(Clone)]
pub enum Target {
    Folder(WorkspacePath),
    File(WorkspacePath),
    Node(Located),
}

/// A node, or a whole file, with its document.
#[derive(Clone)]
pub struct Located {
    pub path: WorkspacePath,
    pub document: Arc<Document>,
    key: NodeKey,
}

impl Located {
    pub fn file(path: &WorkspacePath, document: &Arc<Document>) -> Self {
        Self {
            path: path.clone(),
            document: document.clone(),
            key: document.root().key(),
        }
    }

    pub fn node(&self) -> Node<'_> {
        self.document.node_by_key(self.key)
    }

    /// Another node of the same document.
    pub fn with(&self, node: Node) -> Self {
        Self {
            key: node.key(),
            ..self.clone()
        }
    }
}

impl Target {
    pub fn path(&self) -> &WorkspacePath {
        match self {
            Self::Folder(path) | Self::File(path) | Self::Node(Located { path, .. }) => path,
        }
    }

    pub fn id(&self) -> String {
        match self {
            Self::Node(located) => located.node().id(),
            other => other.path().to_string(),
        }
    }
}

impl View<'_> {
    pub fn root(&self) -> Target {
        self.workspace
            .only_file()
            .cloned()
            .map_or(Target::Folder(WorkspacePath::default()), Target::File)
    }

    pub fn resolve(&self, id: &str) -> Result<Target> {
        let (head, rest) = split_head(id);
        match (self.entry(head)?, rest) {
            (Some(entry), None) => return Ok(entry),
            (Some(Target::File(path)), Some(rest)) => return self.in_file(id, &path, rest),
            (Some(Target::Folder(folder)), Some(rest)) if !folder.is_root() => {
                return self.anywhere_under(&folder, id, rest);
            }
            _ => {}
        }
        let root_heads = if self.workspace.only_file().is_some() {
            FILE_HEADS
        } else {
            &FILE_HEADS[..1]
        };
        let is_root = (root_heads.contains(&head)
            || matches!(head, "." | "./")
            || Some(head.trim_end_matches('/')) == self.workspace.name())
            && !self.was_path(head);
        match (is_root, rest, self.root()) {
            (true, None, root) => return Ok(root),
            (true, Some(rest), Target::File(path)) => return self.in_file(id, &path, rest),
            (true, Some(rest), _) => {
                let (head, inner) = split_head(rest);
                return match (self.entry(head), inner) {
                    (Ok(Some(Target::File(path))), Some(inner)) => self.in_file(id, &path, inner),
                    _ => self.anywhere_under(&WorkspacePath::default(), id, rest),
                };
            }
            (false, ..) => {}
        }
        if let Some(found) = self.by_line(id)? {
            return Ok(found);
        }
        // `app.py:12-14` and `app.py:Cart` are near misses for the file, too.
        let path = head.split(':').next().unwrap_or(head);
        let is_path = head.contains('/')
            || self.was_path(head)
            || self
                .workspace
                .settings
                .languages
                .of_file(path, "")
                .has_nodes();
        match self.root() {
            _ if is_path || id.is_empty() => {
                Err(Error::not_found(id, self.nearest_paths(path, rest)?))
            }
            Target::File(path) => self.in_file(id, &path, id),
            _ => self.anywhere_under(&WorkspacePath::default(), id, id),
        }
    }

    /// The node of `target`. A folder has none.
    pub fn locate(&self, target: &Target) -> Result<Option<Located>> {
        match target {
            Target::Folder(_) => Ok(None),
            Target::File(path) => self.file(path).map(Some),
            Target::Node(located) => Ok(Some(located.clone())),
        }
    }

    pub fn file(&self, path: &WorkspacePath) -> Result<Located> {
        Ok(Located::file(path, &self.document(path)?))
    }

    /// The files and folders that a search within `target` covers.
    pub fn entries_of(&self, target: &Target) -> Result<Entries> {
        match target {
            Target::Folder(folder) => self.entries(folder, None),
            other => {
                let path = self.workspace.root.readable(other.path())?;
                Ok(vec![Entry::new(path, EntryKind::File)].into())
            }
        }
    }

    /// Whether `id` names a line that holds no code, and so only stands for what is around it.
    pub(crate) fn is_between_nodes(&self, id: &str, target: &Target) -> bool {
        match (split_line(id), target) {
            ((path, Some(line)), Target::Node(found)) if !path.contains("::") => {
                !found.document.has_code_on(line)
            }
            _ => false,
        }
    }

    fn was_path(&self, head: &str) -> bool {
        let path = WorkspacePath::default().join(head);
        path.is_some_and(|path| lock(&self.workspace.known_paths).contains(&path))
    }

    /// The file or folder at `head`, which may be led by the workspace folder's own name.
    fn entry(&self, head: &str) -> Result<Option<Target>> {
        let workspace = self.workspace;
        let path = workspace.root.parse(&WorkspacePath::default(), head)?;
        if path.is_root() {
            return Ok((!head.is_empty()).then(|| self.root()));
        }
        let unled = workspace
            .name()
            .and_then(|name| path.as_str().strip_prefix(name)?.strip_prefix('/'));
        match (
            self.entry_at(&path)?,
            unled.and_then(|unled| WorkspacePath::default().join(unled)),
        ) {
            (None, Some(unled)) if !self.was_path(head) => self.entry_at(&unled),
            (found, _) => Ok(found),
        }
    }

    fn entry_at(&self, path: &WorkspacePath) -> Result<Option<Target>> {
        if self.seen(path).is_some() {
            return Ok(Some(Target::File(path.clone())));
        }
        // It may still name a definition, such as `aux` or `empty?`.
        if !path.can_exist() {
            return Ok(None);
        }
        let workspace = self.workspace;
        let absolute = workspace.root.absolute(path);
        let is_missing = absolute
            .symlink_metadata()
            .is_err_and(|error| is_absent(&error));
        // Beside the one file served, a bare word is a name in that file.
        if workspace.only_file().is_some_and(|only| only != path)
            && (is_missing || !path.as_str().contains(['.', '/']))
        {
            return Ok(None);
        }
        let real = match workspace.root.readable(path) {
            Err(Error::Io { .. }) if is_missing => return Ok(None),
            real => real?,
        };
        match absolute.is_dir() {
            _ if is_missing => Ok(None),
            is_folder
                if workspace.is_ignored(&real, is_folder)
                    && workspace.is_ignored(path, is_folder) =>
            {
                Err(Error::Ignored(path.to_string()))
            }
            is_folder => {
                workspace.remember(path);
                Ok(Some(if is_folder {
                    Target::Folder(path.clone())
                } else {
                    Target::File(path.clone())
                }))
            }
        }
    }

    fn in_file(&self, id: &str, path: &WorkspacePath, rest: &str) -> Result<Target> {
        let file = self.file(path)?;
        match file.document.find(rest) {
            Ok(node) => Ok(Target::Node(file.with(node))),
            Err(cause) => Err(Error::Lookup {
                id: id.to_owned(),
                cause,
            }),
        }
    }

    fn by_line(&self, id: &str) -> Result<Option<Target>> {
        let (head, Some(line)) = split_line(id) else {
            return Ok(None);
        };
        let entry = if FILE_HEADS.contains(&head) {
            Some(self.root())
        } else {
            self.entry(head)?
        };
        let Some(Target::File(path)) = entry else {
            return Ok(None);
        };
        let file = self.file(&path)?;
        // A blank or comment line between definitions must not stand for the whole file.
        match file
            .document
            .node_on_line(line)
            .filter(|node| node.parent().is_some())
        {
            Some(node) => Ok(Some(Target::Node(file.with(node)))),
            None => {
                let mut nodes: Vec<_> = file.document.root().children().collect();
                nodes.sort_by_key(|node| {
                    node.lines()
                        .0
                        .abs_diff(line)
                        .min(node.lines().1.abs_diff(line))
                });
                Err(Error::not_found(
                    id,
                    nodes
                        .iter()
                        .take(2)
                        .map(|node| node.id())
                        .chain([path.to_string()])
                        .collect(),
                ))
            }
        }
    }

    /// The one node in any file under `folder` that has the ID `rest` there.
    fn anywhere_under(&self, folder: &WorkspacePath, id: &str, rest: &str) -> Result<Target> {
        let entries = self.entries(folder, None)?;
        let is_name = |segment: &&str| !segment.contains(['@', '[']);
        let names: Vec<_> = rest
            .split("::")
            .filter(is_name)
            .map(|name| (name, Words::of_names([name], false)))
            .collect();
        let may_hold = |language, text: &str| {
            names
                .iter()
                .all(|(name, words)| words.may_be_defined(language, text, &|found| found == *name))
        };
        let files = self.code_among(&entries, |it| {
            names.iter().all(|(_, words)| words.may_be_in(it))
        });
        let results = self.scan(files, may_hold, |path, document| {
            (path.clone(), document.find(rest).map(Node::id))
        })?;

        let (mut paths, mut found, mut stale) = (Vec::new(), Vec::new(), None);
        for (path, result) in results {
            match result {
                Ok(one) => found.push(one),
                Err(LookupError::Ambiguous(several)) => found.extend(several),
                Err(error) => {
                    stale = stale.or(matches!(error, LookupError::Stale(_)).then_some(error));
                    continue;
                }
            }
            paths.push(path);
        }
        let cause = match (&paths[..], stale) {
            ([only], _) => return self.in_file(id, only, rest),
            ([], Some(stale)) => stale,
            ([], None) => LookupError::NotFound(self.nearest(&entries, rest)?),
            _ => LookupError::Ambiguous(found.into_iter().take(5 * CANDIDATES).collect()),
        };
        Err(Error::Lookup {
            id: id.to_owned(),
            cause,
        })
    }

    /// What may have been meant by a name that no node has.
    fn nearest(&self, entries: &[Entry], rest: &str) -> Result<Vec<String>> {
        // `Cart.total`, as the language spells it.
        let is_dotted = rest.contains('.') && rest.split('.').all(|name| !name.is_empty());
        if is_dotted && let Ok(Target::Node(found)) = self.resolve(&rest.replace('.', "::")) {
            return Ok(vec![found.node().id()]);
        }
        if rest.contains("::") || rest.len() > 300 {
            return self.nearest_nodes(entries, rest);
        }
        // A folder, or a file of plain text, cannot be told from a node by its name.
        let mut nearest = self.nearest_paths(rest, None)?;
        nearest.retain(|path| {
            strsim::jaro_winkler(path.rsplit('/').next().unwrap_or(path), rest) > 0.9
        });
        nearest.truncate(2);
        let mut nodes = self.nearest_nodes(entries, rest)?;
        nodes.truncate(CANDIDATES - nearest.len());
        Ok([nodes, nearest].concat())
    }
}

fn split_head(id: &str) -> (&str, Option<&str>) {
    id.split_once("::")
        .map_or((id, None), |(head, rest)| (head, Some(rest)))
}

/// `app.py:42` and `app.py:42:7` as a path and a line.
fn split_line(id: &str) -> (&str, Option<usize>) {
    let split = |id| {
        str::rsplit_once(id, ':').and_then(|(head, number)| Some((head, number.parse().ok()?)))
    };
    split(id).map_or((id, None), |(head, line)| {
        let (path, line) = split(head).unwrap_or((head, line));
        (path, Some(line))
    })
}
