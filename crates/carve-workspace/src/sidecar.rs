//! The audit trail: beside `app.py`, the file `app.py.crv` lists who changed which node, and why.
//!
//! It is a JSON array in the first Carve's format. Entries are only ever added, as text before the
//! closing bracket, so those of other programs stay byte for byte.

use std::collections::BTreeMap;

use carve_syntax::{Node, Source};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::disk::{Access, Kind, Op, Thing};
use crate::journal::Authorship;
use crate::lookup::Located;
use crate::path::WorkspacePath;
use crate::view::View;
use crate::workspace::Workspace;

/// What one operation did to one file.
#[derive(Debug, Clone)]
pub(crate) struct Touch {
    pub path: WorkspacePath,
    pub operation: &'static str,
    /// Its ID without the file's path.
    pub node: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Entry {
    operation: String,
    node_id: String,
    timestamp: String,
    model: Option<String>,
    prompt: Option<String>,
    notes: Option<String>,
}

/// Who last touched a node or anything in it.
#[derive(Debug, Clone)]
pub struct Metadata {
    pub authorship: Authorship,
    /// 1, and one more for each change since the node was made.
    pub version: usize,
    pub created_at: String,
    pub updated_at: String,
}

pub fn timestamp(time: Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%S%.6f+00:00").to_string()
}

pub(crate) fn is_sidecar(path: &WorkspacePath) -> bool {
    path.name().ends_with(".crv")
}

fn sidecar_of(path: &WorkspacePath) -> Option<WorkspacePath> {
    // No common file system takes a longer name.
    path.parent()?
        .join(Some(format!("{}.crv", path.name())).filter(|name| name.len() <= 255)?)
}

struct Sidecar {
    on_disk: Option<Thing>,
    /// The text between its brackets.
    inside: String,
    entries: Vec<Entry>,
}

impl Sidecar {
    /// `None` if it is damaged, or is a link, which could lead anywhere.
    fn read(workspace: &Workspace, path: &WorkspacePath) -> Option<Self> {
        let on_disk = Thing::at(&workspace.root.absolute(path)).ok()?;
        let (mut inside, mut entries) = (String::new(), Vec::new());
        if let Some(thing) = &on_disk {
            let source = Source::decode(&thing.bytes)
                .ok()
                .filter(|it| thing.is(Kind::File) && it.is_unicode())?;
            entries = serde_json::from_str(source.text()).ok()?;
            inside = source
                .text()
                .trim()
                .strip_prefix('[')?
                .strip_suffix(']')?
                .trim_end()
                .to_owned();
        }
        Some(Self {
            on_disk,
            inside,
            entries,
        })
    }

    fn append(&mut self, text: &str) {
        let comma = if self.inside.is_empty() || text.is_empty() {
            ""
        } else {
            ","
        };
        self.inside.extend([comma, text]);
    }

    /// The entries about `node` or anything in it, since it was last made.
    fn about<'a>(&'a self, node: &'a str) -> Vec<&'a Entry> {
        let is_inside = |entry: &&Entry| {
            node.is_empty()
                || entry
                    .node_id
                    .strip_prefix(node)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
        };
        let mut entries: Vec<_> = self.entries.iter().filter(is_inside).collect();
        entries.drain(
            ..entries
                .iter()
                .rposition(|entry| entry.makes(node))
                .unwrap_or(0),
        );
        entries
    }

    fn version(&self, node: &str) -> usize {
        1 + self
            .about(node)
            .into_iter()
            .filter(|entry| !entry.makes(node))
            .count()
    }
}

impl Entry {
    fn makes(&self, node: &str) -> bool {
        self.node_id == node && matches!(&*self.operation, "insert" | "create_file")
    }
}

/// The changes to sidecars that go with one change.
pub(crate) struct Trail<'w> {
    workspace: &'w Workspace,
    /// By their own paths, with the permissions for a new one. `None` if damaged.
    sidecars: BTreeMap<WorkspacePath, Option<(Sidecar, Option<Access>)>>,
    moves: Vec<Op>,
}

impl<'w> Trail<'w> {
    pub fn new(workspace: &'w Workspace) -> Self {
        Self {
            workspace,
            sidecars: BTreeMap::new(),
            moves: Vec::new(),
        }
    }

    /// `like` is the file itself, as it is called before the change.
    fn open(&mut self, file: &WorkspacePath, like: &WorkspacePath) -> Option<&mut Sidecar> {
        let (workspace, path) = (self.workspace, sidecar_of(file)?);
        let read = || {
            // Prompts are no more public than the code that they are about.
            let access = workspace
                .root
                .absolute(like)
                .metadata()
                .ok()
                .and_then(|it| Access::of(&it));
            Some((
                Sidecar::read(workspace, &path)?,
                access.map(|it| Access {
                    mode: it.mode & 0o666 | 0o600,
                    ..it
                }),
            ))
        };
        let opened = self.sidecars.entry(path.clone()).or_insert_with(read);
        opened.as_mut().map(|(sidecar, _)| sidecar)
    }

    /// Moves each renamed file's sidecar, after any entries that its new name has already.
    pub fn follow_renames(&mut self, ops: &[Op]) {
        for op in ops {
            let Op::Rename {
                from: file,
                to: renamed,
            } = op
            else {
                continue;
            };
            let Some((from, to)) = sidecar_of(file).zip(sidecar_of(renamed)) else {
                continue;
            };
            // A folder that moves piece by piece takes its sidecars along itself.
            if ops.iter().any(|op| op.paths().any(|path| *path == from)) {
                continue;
            }
            let exists = |path| self.workspace.root.has(path);
            match Sidecar::read(self.workspace, &from) {
                Some(Sidecar { on_disk: None, .. }) => {}
                Some(old) => {
                    let Some(new) = self.open(renamed, file) else {
                        continue;
                    };
                    new.append(&old.inside);
                    new.entries.extend(old.entries);
                    self.moves.push(Op::Set {
                        path: from,
                        before: old.on_disk,
                        after: None,
                    });
                }
                None if exists(&from) && !exists(&to) => {
                    self.sidecars.insert(to.clone(), None);
                    self.moves.push(Op::Rename { from, to });
                }
                None => {}
            }
        }
    }

    /// Returns the node's version afterwards.
    pub fn record(
        &mut self,
        Touch {
            path,
            operation,
            node,
        }: &Touch,
        author: &Authorship,
    ) -> Option<usize> {
        let root = &self.workspace.root;
        let real = if node.is_empty() && *operation != "update" {
            root.replaceable(path)
        } else {
            root.readable(path)
        };
        let real = real.ok().filter(|_| self.workspace.settings.sidecars)?;
        let sidecar = self.open(&real, &real)?;
        let Authorship {
            model,
            prompt,
            notes,
        } = author.clone();
        let entry = Entry {
            operation: (*operation).to_owned(),
            node_id: node.clone(),
            timestamp: timestamp(Timestamp::now()),
            model,
            prompt,
            notes,
        };
        let in_array = serde_json::to_string_pretty(&[&entry]).ok()?;
        sidecar.append(in_array.strip_prefix('[')?.strip_suffix("\n]")?);
        sidecar.entries.push(entry);
        (*operation == "update").then(|| sidecar.version(node))
    }

    /// The operations, and a warning for each sidecar that could not be added to.
    pub fn finish(self) -> (Vec<Op>, Vec<String>) {
        let (mut ops, mut warnings) = (Vec::new(), Vec::new());
        for (path, sidecar) in self.sidecars {
            match sidecar {
                Some((Sidecar { on_disk, inside, .. }, access)) => {
                    // One that exists keeps its owner, and only ever loses readers.
                    let access = match (on_disk.as_ref().and_then(|it| it.form.access), access) {
                        (Some(own), Some(limit)) => Some(Access { mode: own.mode & limit.mode, ..own }),
                        (own, limit) => own.or(limit),
                    };
                    let after = Some(Thing::new(Kind::File, format!("[{inside}\n]\n").into_bytes(), access));
                    ops.push(Op::Set { path, before: on_disk, after });
                }
                None => warnings.push(format!("{path} is damaged or unreadable, so it was left as it is and does not list this change. A person can repair or remove it.")),
            }
        }
        ops.extend(self.moves);
        (ops, warnings)
    }
}

impl View<'_> {
    /// Without an entry, the times are the file's.
    pub fn metadata(&self, located: &Located) -> Metadata {
        let root = &self.workspace.root;
        let path = root
            .readable(&located.path)
            .ok()
            .and_then(|real| sidecar_of(&real));
        let (sidecar, node) = (
            path.and_then(|path| Sidecar::read(self.workspace, &path)),
            located.node(),
        );
        let own = node.inner_id();
        let entries = sidecar.as_ref().map_or(Vec::new(), |it| it.about(&own));
        // A node with no entry of its own came with the class or file around it.
        let made_with = || {
            let outer: Vec<_> = node.ancestors().map(Node::inner_id).collect();
            sidecar
                .as_ref()?
                .entries
                .iter()
                .rfind(|entry| outer.iter().any(|outer| entry.makes(outer)))
        };
        let (first, last) = (
            entries.first().copied().or_else(made_with),
            entries.last().copied().or_else(made_with),
        );
        let modified = root
            .absolute(&located.path)
            .metadata()
            .and_then(|it| it.modified())
            .ok();
        let time = |entry: Option<&Entry>| {
            entry.map_or_else(
                || {
                    timestamp(
                        modified
                            .and_then(|it| it.try_into().ok())
                            .unwrap_or_default(),
                    )
                },
                |it| it.timestamp.clone(),
            )
        };
        Metadata {
            authorship: last.map_or_else(Authorship::default, |it| Authorship {
                model: it.model.clone(),
                prompt: it.prompt.clone(),
                notes: it.notes.clone(),
            }),
            version: sidecar.as_ref().map_or(1, |it| it.version(&own)),
            created_at: time(first),
            updated_at: time(last),
        }
    }
}
