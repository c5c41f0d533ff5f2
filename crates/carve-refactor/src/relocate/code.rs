//! Moving top-level definitions to other files.
//!
//! `needs.rs` gives the code what it uses, and `users.rs` leads others to it. Both only ask for
//! imports; `cycles.rs` then decides where each can stand.

use carve_workspace::{Error, Located, Position, Result, Target, View};

use super::cycles::Wish;
use super::editor::Editor;
use super::top_level_at;
use crate::facts::{
    Binding, Expr, Facts, Form, Name, ScopeId, ScopeKind, Space, Span, Traits, Use,
};
use crate::plan::Draft;
use crate::project::{FileId, Project};
use crate::rules::{Dialect, Export, Former, Place, Rules, System};

/// A node that goes to another file.
pub(super) struct CodeMove {
    pub index: usize,
    pub from: Located,
    /// Its new parent.
    pub to: Located,
    /// The offset at which it lands.
    landing: usize,
}

impl CodeMove {
    pub fn of(
        view: &View,
        index: usize,
        from: Located,
        parent: &str,
        position: &Position,
    ) -> Option<Self> {
        let to = view.locate(&view.resolve(parent).ok()?).ok()??;
        let sibling = |id: &str| match (to.node().find(id), view.resolve(id)) {
            (Ok(node), _) => Some(node.range()),
            (_, Ok(Target::Node(it))) => Some(it.node().range()),
            _ => None,
        };
        let landing = match position {
            Position::Start => 0,
            Position::End => usize::MAX,
            Position::Before(id) => sibling(id)?.start,
            Position::After(id) => sibling(id)?.end,
        };
        (to.path != from.path).then_some(Self {
            index,
            from,
            to,
            landing,
        })
    }

    pub fn is_top_level(&self) -> bool {
        self.from.node().parent() == Some(self.from.document.root())
            && self.to.node().parent().is_none()
    }

    pub fn is_within(&self, rules: &Rules) -> bool {
        [&self.from, &self.to]
            .iter()
            .all(|it| rules.covers(it.document.language()))
    }
}

/// A move, in the project's terms.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub from: FileId,
    pub span: Span,
    pub to: FileId,
    pub landing: usize,
}

pub(super) struct Relocation<'p> {
    pub project: &'p Project<'p>,
    pub editor: Editor<'p>,
    pub pieces: Vec<Piece>,
    pub wishes: Vec<Wish>,
    pub warnings: Vec<String>,
}

pub(super) fn refusal(why: String) -> Error {
    Error::invalid("node_id", format!("Nothing was moved: {why}."))
}

impl<'p> Relocation<'p> {
    /// `None` if the files cannot import each other, or one has changed just now.
    pub fn new(
        project: &'p Project<'p>,
        dialect: &'static dyn Dialect,
        moves: &[CodeMove],
    ) -> Option<Self> {
        let (mut editor, mut pieces) = (Editor::new(project, dialect), Vec::new());
        for it in moves {
            let file = |at: &Located| {
                (project.file_at(at.path.as_str()))
                    .filter(|&file| project.text(file) == at.document.text())
            };
            let (from, to) = (file(&it.from)?, file(&it.to)?);
            if project.facts(to).is_global {
                editor.imitate(to, from);
            }
            let is_unread = [from, to].iter().any(|&it| project.facts(it).is_partial);
            if is_unread
                || project.facts(from).is_global
                || editor.imports(from).system != editor.imports(to).system
            {
                return None;
            }
            let (span, landing) = (it.from.node().range().into(), it.landing);
            pieces.push(Piece {
                from,
                span,
                to,
                landing,
            });
        }
        Some(Self {
            project,
            editor,
            pieces,
            wishes: Vec::new(),
            warnings: Vec::new(),
        })
    }

    pub fn plan(&mut self) -> Result<()> {
        let mut done = Vec::new();
        for piece in self.pieces.clone() {
            self.bring_needs(piece)?;
            for binding in self.bound_by(piece) {
                if !done.contains(&(piece.from, &binding.name)) {
                    done.push((piece.from, &binding.name));
                    self.lead_users(piece, binding)?;
                }
            }
        }
        self.grant_wishes()
    }

    pub fn finish(self, draft: &mut Draft, operation: usize) -> Result<()> {
        draft.retouches.extend(self.editor.finish(operation)?);
        draft.remarks.warnings.extend(self.warnings);
        Ok(())
    }

    fn bound_by(&self, piece: Piece) -> Vec<&'p Binding> {
        let facts = self.project.facts(piece.from);
        let top = facts.bound_in(Facts::TOP).iter().map(|&id| &facts[id]);
        let inside = top.filter(|it| it.span.start < it.span.end && piece.span.holds(it.span));
        inside
            .filter(|it| !it.traits.contains(Traits::REMOTE))
            .collect()
    }

    /// The file in which the text at `span` ends up.
    pub fn home(&self, file: FileId, span: Span) -> FileId {
        let mut pieces = self.pieces.iter();
        let piece =
            pieces.find(|it| it.from == file && span.start < span.end && it.span.holds(span));
        piece.map_or(file, |it| it.to)
    }

    /// The file in which a top-level name of `file` ends up.
    pub fn home_of(&self, file: FileId, name: &str) -> FileId {
        let facts = self.project.facts(file);
        let mut bindings = facts.named(Facts::TOP, name, Space::all());
        bindings
            .next()
            .map_or(file, |id| self.home(file, facts[id].span))
    }

    pub fn spell(&self, from: FileId, to: FileId, like: Option<&str>) -> String {
        let (path, to) = (
            self.project.path(from).as_str(),
            self.project.path(to).as_str(),
        );
        let like = like.map(|spelling| Former { spelling, path: to });
        self.editor
            .dialect
            .spell(self.project, Place { file: from, path }, to, like)
    }

    /// Lets other files import a top-level name of `file`, wherever it ends up.
    pub fn export(&mut self, file: FileId, name: &Name) {
        let (facts, home) = (self.project.facts(file), self.home_of(file, name));
        let imports = self.editor.imports(home);
        let is_exported = facts
            .named(facts.exports, name, Space::all())
            .next()
            .is_some();
        match self.editor.dialect.export(name, &imports) {
            _ if is_exported && home == file => {}
            Some(Export::Statement(text)) => {
                let appended = &mut self.editor.changes(home).appended;
                appended.extend((!appended.contains(&text)).then_some(text));
            }
            Some(Export::Keyword(keyword)) => {
                let Some(document) = self.project.document(file) else {
                    return;
                };
                for id in facts.named(Facts::TOP, name, Space::all()) {
                    let statement = top_level_at(document.root(), facts[id].span.start as usize);
                    let Some(statement) = statement else { continue };
                    let (text, head) = (document.text(), statement.head());
                    if !text[statement.range().start..head].contains(keyword) {
                        // Replacing a character keeps the keyword inside the node that moves.
                        let first = head..text.ceil_char_boundary(head + 1);
                        self.editor
                            .replace(file, first.clone(), [keyword, &text[first]].concat());
                    }
                }
            }
            None => {}
        }
    }

    pub fn system(&mut self, file: FileId) -> System {
        self.editor.imports(file).system
    }
}

fn scopes_of(facts: &Facts, innermost: ScopeId) -> impl Iterator<Item = ScopeId> {
    std::iter::successors(Some(innermost), |&it| facts[it].parent)
}

/// The uses of plain names that no inner scope binds, each with its name.
pub(super) fn top_level_uses(facts: &Facts) -> impl Iterator<Item = (&Name, &Use)> {
    facts.uses.iter().filter_map(|used| {
        let Expr::Name {
            ref name,
            scope,
            space,
            at,
        } = facts[used.expr]
        else {
            return None;
        };
        let binds = |scope| {
            facts.named(scope, name, space).any(|id| {
                let is_in_sight = !facts[scope].has_members() || facts[id].visible_from <= at;
                is_in_sight && !facts[id].traits.contains(Traits::ATTRIBUTE)
            })
        };
        let mut inner = scopes_of(facts, scope).take_while(|&it| it != Facts::TOP);
        (!inner.any(binds)).then_some((name, used))
    })
}

/// Whether only a type checker reads it.
pub(super) fn is_unevaluated(facts: &Facts, used: &Use) -> bool {
    matches!(used.form, Form::Quoted | Form::Unevaluated)
        || matches!(
            facts[used.expr],
            Expr::Name {
                space: Space::TYPE,
                ..
            }
        )
}

/// Whether it is read while its file loads.
pub(super) fn is_eager(facts: &Facts, used: &Use) -> bool {
    let is_in_function = matches!(facts[used.expr], Expr::Name { scope, .. }
        if scopes_of(facts, scope).any(|it| facts[it].kind == ScopeKind::Function));
    !is_in_function && !is_unevaluated(facts, used)
}
