//! `subtree`: an outline.
//!
//! ```text
//! shop.py
//! 1-9 class Cart:
//!  2 TAX = 0.2
//!  4 def total(self):
//!  7 [add@5be0c1] def add(self, item):
//! ```

use carve_syntax::{Node, Role};
use carve_workspace::{Entry, EntryKind, Located, View, WorkspacePath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FILE, FOLDER};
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
}

/// A branch without its children, and its depth below the top.
type Row = (usize, Branch);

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
        let mut rows = Vec::new();
        match (&target, view.locate(&target)?) {
            (_, Some(located)) => self.add_node(
                located.node(),
                0,
                self.depth,
                self.lists_statements(located.node()),
                &mut rows,
            ),
            (folder, None) => self.add_folder(&view, folder.path(), &mut rows)?,
        }
        let (top, window) = self.nest(rows);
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

    /// Lists `levels` more below `node`. A namespace inside it is no level.
    fn add_node(
        &self,
        node: Node,
        depth: usize,
        levels: usize,
        statements: bool,
        rows: &mut Vec<Row>,
    ) {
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
        rows.push((
            depth,
            Branch {
                node_id: node.id(),
                node_type: node.kind(),
                row: format!("{} {shown}{}", line_range(lines), abridged(&signature)),
                signature,
                lines: Some(node.lines()),
                source: self.include_source.then(|| node.source().to_owned()),
                children: Vec::new(),
            },
        ));
        if levels > 0 {
            let children: Vec<_> = if statements {
                node.children().collect()
            } else {
                node.members().filter(|it| it.is_scope()).collect()
            };
            for child in children {
                let levels = levels - usize::from(!child.is_namespace());
                self.add_node(child, depth + 1, levels, statements, rows);
            }
        }
    }

    fn add_folder(
        &self,
        view: &View,
        folder: &WorkspacePath,
        rows: &mut Vec<Row>,
    ) -> Result<(), Failure> {
        let depth_of = |path: &WorkspacePath| path.names().count() - folder.names().count();
        let plain = |path: &WorkspacePath, node_type| Branch {
            node_id: path.to_string(),
            node_type,
            ..Branch::default()
        };
        let entries = view.entries(folder, Some(self.depth))?;
        let is_opened = |entry: &&Entry| {
            self.include_source
                || depth_of(&entry.path) < self.depth
                    && view.workspace.language_of(entry).has_nodes()
        };
        let opened = view.scan(
            entries.iter().filter(is_opened),
            |_, _| true,
            |path, document| {
                let mut rows = Vec::new();
                if self.include_source {
                    view.show(&Located::file(path, document));
                }
                self.add_node(
                    document.root(),
                    depth_of(path),
                    self.depth.saturating_sub(depth_of(path)),
                    self.include_statements,
                    &mut rows,
                );
                (path.clone(), rows)
            },
        )?;
        let mut opened = opened.into_iter().peekable();
        rows.push((0, plain(folder, FOLDER)));
        for Entry { path, kind } in &entries {
            let (node_type, slash) = if *kind == EntryKind::Folder {
                (FOLDER, "/")
            } else {
                (FILE, "")
            };
            let first = rows.len();
            match opened.next_if(|(own, _)| own == path) {
                Some((_, own_rows)) => rows.extend(own_rows),
                None => rows.push((depth_of(path), plain(path, node_type))),
            }
            rows[first].1.row = format!("{}{slash}", path.name());
        }
        Ok(())
    }

    /// The tree of the rows on the page, under whatever earlier rows hold them.
    fn nest(&self, mut rows: Vec<Row>) -> (Branch, Window) {
        let (page, window) = self.page.of(Vec::from_iter(1..rows.len()));
        rows.truncate(page.last().map_or(1, |last| last + 1));
        let first = page.first().copied().unwrap_or(rows.len());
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
