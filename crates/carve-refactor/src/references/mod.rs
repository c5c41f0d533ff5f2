//! References in both directions, as nodes and lines.

mod by_name;
mod resolved;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use carve_syntax::Node;
use carve_workspace::{Located, Result, View, WorkspacePath};

pub(crate) use self::by_name::Wanted;
pub(crate) use self::resolved::hits_in;
use crate::project::{FileId, Project};

/// A named node, or a file.
#[derive(Debug, Clone)]
pub struct Mention {
    pub id: String,
    pub kind: &'static str,
    pub signature: String,
}

/// A node that uses a name, and where.
#[derive(Debug, Clone)]
pub struct User {
    pub node: Mention,
    pub file: WorkspacePath,
    pub sites: Vec<Site>,
}

#[derive(Debug, Clone)]
pub struct Site {
    /// From 1.
    pub line: usize,
    pub text: String,
    pub certain: bool,
}

/// A range of a file that refers to a node, or may.
#[derive(Clone)]
pub(crate) struct Hit {
    pub file: Located,
    pub range: Range<usize>,
    pub is_certain: bool,
}

impl Hit {
    pub fn site(&self) -> Site {
        let document = &self.file.document;
        Site {
            line: document.point(self.range.start).row + 1,
            text: document.excerpt(self.range.start),
            certain: self.is_certain,
        }
    }

    /// `path:line: text`.
    pub fn describe(&self) -> String {
        let Site { line, text, .. } = self.site();
        format!("{}:{line}: {text}", self.file.path)
    }
}

impl Mention {
    fn of(node: Node) -> Self {
        Self {
            id: node.id(),
            kind: node.kind(),
            signature: node.signature(),
        }
    }
}

/// Answers in both directions from one reading of the project.
pub struct References<'a> {
    view: &'a View<'a>,
    target: &'a Located,
    /// `None` if its language has no rules.
    project: Option<(Project<'a>, FileId)>,
}

impl<'a> References<'a> {
    pub fn of(view: &'a View<'a>, target: &'a Located) -> Result<Self> {
        Ok(Self {
            view,
            target,
            project: Project::around(view, &target.path)?,
        })
    }

    /// The nodes that use it, by path and then by line.
    pub fn users(&self) -> Result<Vec<User>> {
        Ok(users(self.hits()?))
    }

    pub(crate) fn hits(&self) -> Result<Vec<Hit>> {
        let Some(wanted) = Wanted::of(self.target) else {
            return Ok(Vec::new());
        };
        if let Some((project, file)) = &self.project
            && let Some(mut hits) = resolved::hits(project, *file, self.target.node())?
        {
            hits.extend(wanted.beside(project)?);
            return Ok(hits);
        }
        wanted.anywhere(self.view)
    }

    /// The definitions that it uses.
    pub fn used(&self) -> Result<Vec<Mention>> {
        match &self.project {
            Some((project, file)) => resolved::definitions_used(project, *file, self.target.node()),
            None => by_name::definitions_used(self.view, self.target),
        }
    }
}

/// One line for each node that holds some of the hits, the certain ones first.
pub(crate) fn summary(hits: Vec<Hit>) -> Vec<String> {
    let is_certain = |user: &User| user.sites.iter().any(|it| it.certain);
    let mut users = users(hits);
    users.sort_by_key(|user| !is_certain(user));
    Vec::from_iter(users.iter().map(|user| {
        let doubt = if is_certain(user) { "" } else { " (uncertain)" };
        format!("{} line {}{doubt}", user.node.id, user.sites[0].line)
    }))
}

/// Groups hits by the named node around them, with one site for each line.
fn users(hits: Vec<Hit>) -> Vec<User> {
    let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for hit in &hits {
        by_file.entry(&hit.file.path).or_default().push(hit);
    }
    let mut users: Vec<User> = Vec::new();
    for (path, mut hits) in by_file {
        hits.sort_by_key(|hit| hit.range.start);
        let mut places = HashMap::new();
        for hit in hits {
            let node = hit.file.document.node_around(hit.range.clone());
            let node = node.named_ancestor();
            let place = *places
                .entry((node.range(), node.kind()))
                .or_insert_with(|| {
                    users.push(User {
                        node: Mention::of(node),
                        file: path.clone(),
                        sites: Vec::new(),
                    });
                    users.len() - 1
                });
            let (site, sites) = (hit.site(), &mut users[place].sites);
            match sites.last_mut().filter(|last| last.line == site.line) {
                Some(last) => last.certain |= site.certain,
                None => sites.push(site),
            }
        }
    }
    users
}
