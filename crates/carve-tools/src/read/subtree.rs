//! `subtree`: an outline.
//!
//! ```text
//! shop.py
//! 1-9 class Cart:
//!  2 TAX = 0.2
//!  4 def total(self):
//!  7 [add@5be0c1] def add(self, item):
//! ```

use std::sync::Arc;

use carve_syntax::{Document, Node, Role};
use carve_workspace::{Entry, EntryKind, Located, View, WorkspacePath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FILE, FOLDER, kind_of};
use crate::foremost::Foremost;
use crate::page::{Page, Window};
use crate::reply::{Render, SkippedFile, line_range};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Subtree {
    node_id: String,
    #[serde(default = "two_levels")]
    depth: usize,
    #[serde(default)]
    include_source: bool,
    /// List imports and other unnamed nodes too
    #[serde(default)]
    include_statements: bool,
    #[serde(flatten)]
    page: Page,
}

fn two_levels() -> usize {
    2
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Outline {
    #[serde(flatten)]
    top: Branch,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<SkippedFile>,
    #[serde(skip)]
    window: Window,
}

#[derive(Default, Serialize, JsonSchema)]
struct Branch {
    node_id: String,
    node_type: &'static str,
    signature: String,
    /// The first and last, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<(usize, usize)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Branch>,
    /// Its line in the text reply. Empty if it is only there to hold a later page's rows.
    #[serde(skip)]
    row: String,
    /// If it is a file in a folder, and has its source.
    #[serde(skip)]
    file: Option<Box<Located>>,
}

/// A branch without its children, and its depth below the top.
type Row = (usize, Branch);
/// By the place of the file, then by the place in it.
type Rows = Foremost<(usize, usize), Row>;

/// In bytes. Shorter rows only make for a shorter page.
const SHORTEST_ROW: usize = 8;

impl Request for Subtree {
    type Reply = Outline;

    const NAME: &str = "subtree";
    const DESCRIPTION: &str = "Outline a folder, file or node, with line numbers. A file or class lists its definitions, \
        a function its statements. To get an ID, join the names with ::, or use the [segment] shown.";
    const ROUTE: Route = Route::Post("/tree/subtree");
    const POSITIONAL: &[&str] = &["node_id"];

    fn run(self, context: &Context) -> Result<Outline, Failure> {
        let view = context.view()?;
        let target = view.resolve(&self.node_id)?;
        let page = context.fit(self.page, SHORTEST_ROW);
        // The top is a row too.
        let rows = Rows::new(page.end().saturating_add(1));
        match view.locate(&target)? {
            Some(located) => {
                let top = located.node();
                let listed = list(top, 0, self.depth, self.lists_statements(top));
                rows.offer((0..).map(|at| (0, at)).zip(listed), |it| self.row(it));
            }
            None => self.add_folder(&view, target.path(), &rows)?,
        }
        let (rows, total) = rows.finish();
        // A file that the reply has no room for must still conflict if it changed outside.
        let mut length = 0;
        for (depth, branch) in rows.iter().skip(1).skip(page.offset.unwrap_or(0)) {
            length += depth + branch.row.len() + 2;
            length += branch
                .file
                .as_ref()
                .map_or(0, |it| it.document.text().len());
            if let Some(file) = branch
                .file
                .as_ref()
                .filter(|_| context.has_room_for(length))
            {
                view.show(file);
            }
        }
        let (top, window) = nest(page, rows, total);
        if let Some(located) = view.locate(&target)?.filter(|_| self.include_source) {
            view.show(&located);
        }
        Ok(Outline {
            top,
            skipped: SkippedFile::all(&view),
            window,
        })
    }
}

impl Subtree {
    fn lists_statements(&self, node: Node) -> bool {
        let lists_definitions =
            matches!(node.role(), Role::File | Role::Class) && node.members().any(Node::is_scope);
        self.include_statements || !lists_definitions
    }

    fn row(&self, (depth, node): (usize, Node)) -> Row {
        let (segment, signature) = (node.segment(), node.signature());
        // The next row shows where a function ends, and an outline has many.
        let lines = if node.role() == Role::Function && depth > 0 {
            (node.lines().0, node.lines().0)
        } else {
            node.lines()
        };
        let shown = if shows_name(&signature, &segment) {
            String::new()
        } else {
            format!("[{segment}] ")
        };
        (
            depth,
            Branch {
                node_id: node.id(),
                node_type: node.kind(),
                row: match node.role() {
                    Role::File => segment.rsplit('/').next().unwrap_or(&segment).to_owned(),
                    _ => format!("{} {shown}{}", line_range(lines), abridged(&signature)),
                },
                signature,
                lines: Some(node.lines()),
                source: self.include_source.then(|| node.source().to_owned()),
                ..Branch::default()
            },
        )
    }

    fn add_folder(&self, view: &View, folder: &WorkspacePath, rows: &Rows) -> Result<(), Failure> {
        let depth_of = |path: &WorkspacePath| path.names().count() - folder.names().count();
        let entries = view.entries(folder, Some(self.depth))?;
        let is_opened = |entry: &Entry| {
            self.include_source
                || depth_of(&entry.path) < self.depth
                    && view.workspace.language_of(entry).has_nodes()
        };
        let add_file = |path: &WorkspacePath, document: &Arc<Document>| {
            let (place, depth) = (1 + entries.place_of(path), depth_of(path));
            let levels = self.depth.saturating_sub(depth);
            let listed = list(document.root(), depth, levels, self.include_statements);
            rows.offer((0..).map(|at| (place, at)).zip(listed), |it| {
                let (depth, mut branch) = self.row(it);
                let is_file = self.include_source && it.1.role() == Role::File;
                branch.file = is_file.then(|| Box::new(Located::file(path, document)));
                (depth, branch)
            });
            place
        };
        let opened = view.scan(view.select(&entries, is_opened), |_, _| true, add_file)?;
        let top = Entry::new(folder.clone(), EntryKind::Folder);
        let all = std::iter::once(&top).chain(&entries).enumerate();
        let unopened = all.filter(|(place, _)| opened.binary_search(place).is_err());
        rows.offer(
            unopened.map(|(place, entry)| ((place, 0), entry)),
            |entry| {
                let slash = if entry.kind == EntryKind::Folder {
                    "/"
                } else {
                    ""
                };
                let branch = Branch {
                    node_id: entry.path.to_string(),
                    node_type: kind_of(entry),
                    row: format!("{}{slash}", entry.path.name()),
                    ..Branch::default()
                };
                (depth_of(&entry.path), branch)
            },
        );
        Ok(())
    }
}

/// `top` and the nodes at most `levels` below it, each with its depth. A namespace is no level.
fn list<'t>(
    top: Node<'t>,
    depth: usize,
    levels: usize,
    statements: bool,
) -> Vec<(usize, Node<'t>)> {
    let (mut listed, mut pending) = (Vec::new(), vec![(top, depth, levels)]);
    while let Some((node, depth, levels)) = pending.pop() {
        listed.push((depth, node));
        let first = pending.len();
        let below = |child: Node<'t>| {
            (
                child,
                depth + 1,
                levels - usize::from(!child.is_namespace()),
            )
        };
        match statements {
            _ if levels == 0 => {}
            true => pending.extend(node.children().map(below)),
            false => pending.extend(node.members().filter(|it| it.is_scope()).map(below)),
        }
        pending[first..].reverse();
    }
    listed
}

/// The tree of the rows on the page, under whatever earlier rows hold them.
fn nest(page: Page, rows: Vec<Row>, total: usize) -> (Branch, Window) {
    let (shown, window) = page.of_first(Vec::from_iter(1..rows.len()), total - 1);
    let first = shown.first().copied().unwrap_or(rows.len());
    let mut open: Vec<Branch> = Vec::new();
    let close_to = |open: &mut Vec<Branch>, depth: usize| {
        while open.len() > depth.max(1) {
            let child = open
                .pop()
                .filter(|child| !child.row.is_empty() || !child.children.is_empty());
            open.last_mut()
                .into_iter()
                .zip(child)
                .for_each(|(parent, child)| parent.children.push(child));
        }
    };
    for (index, (depth, mut branch)) in rows.into_iter().enumerate() {
        if (1..first).contains(&index) {
            branch.row.clear();
        }
        close_to(&mut open, depth);
        open.push(branch);
    }
    close_to(&mut open, 1);
    (open.pop().unwrap_or_default(), window)
}

/// Whether a reader can tell the segment from the signature.
fn shows_name(signature: &str, segment: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    let stands_alone = |at: usize| {
        !signature[..at].ends_with(is_word) && !signature[at + segment.len()..].starts_with(is_word)
    };
    abridged(signature)
        .match_indices(segment)
        .any(|(at, _)| signature.is_char_boundary(at + segment.len()) && stands_alone(at))
}

fn abridged(signature: &str) -> String {
    const LONGEST: usize = 140;
    match signature.len() > LONGEST {
        true => format!("{}…", &signature[..signature.floor_char_boundary(LONGEST)]),
        false => signature.to_owned(),
    }
}

impl Branch {
    fn add_rows(&self, depth: usize, rows: &mut Vec<String>) {
        for child in &self.children {
            if !child.row.is_empty() {
                // The source of a node holds that of its children.
                let source = child.source.as_ref().filter(|_| self.source.is_none());
                rows.push(format!(
                    "{:depth$}{}{}",
                    "",
                    child.row,
                    source.map_or(String::new(), |it| format!("\n{it}"))
                ));
            }
            child.add_rows(depth + 1, rows);
        }
    }
}

impl Render for Outline {
    fn render(&self) -> String {
        let Branch {
            node_id,
            node_type,
            row,
            source,
            ..
        } = &self.top;
        let mut rows = Vec::new();
        self.top.add_rows(0, &mut rows);
        let mut head = format!("{node_id}\n");
        match (source, *node_type) {
            (Some(source), _) if self.window.offset == 0 => {
                head += &(crate::reply::cut(source, 8000, "Use inspect to read on.") + "\n")
            }
            (_, FILE) if self.window.total == 0 => {
                head += "Nothing to list at this depth. Use inspect to read the file.\n"
            }
            (_, FOLDER) if self.window.total == 0 => head += "Nothing to list at this depth.\n",
            (_, FILE | FOLDER) => {}
            _ => head = format!("{node_id} {row}\n"),
        }
        // A later page starts below the rows that hold it, and their names are part of its IDs.
        let holders = std::iter::successors(self.top.children.first(), |it| it.children.first());
        for (depth, holder) in holders.take_while(|it| it.row.is_empty()).enumerate() {
            head += &format!("{:depth$}(in {})\n", "", holder.node_id);
        }
        self.window.render(
            &head,
            rows.into_iter(),
            "rows",
            &SkippedFile::render(&self.skipped),
        )
    }
}
