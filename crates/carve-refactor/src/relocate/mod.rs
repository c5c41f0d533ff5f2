//! Keeping imports right when code or files move.
//!
//! All the moves of one call are planned together, so that two definitions which need each other
//! can go at once. Where a language has no [`Dialect`], the reply lists what is left to fix.

mod code;
mod cycles;
mod editor;
mod files;
mod needs;
mod users;

use carve_syntax::Node;
use carve_workspace::{Error, Fault, Located, Operation, Position, Result, Target, View};

use self::code::{CodeMove, Relocation};
use self::files::FileMove;
use crate::plan::{Draft, listed};
use crate::project::Project;
use crate::references::{self, Hit, References};
use crate::rules::{self, Dialect, Rules};

/// Adds to the drafts of moves all that must change with them. Wrong IDs are left to the planner.
pub(crate) fn follow_moves(view: &View, drafts: &mut [Draft]) -> Result<(), Fault> {
    let (mut code, mut files) = (Vec::new(), Vec::new());
    for (index, draft) in drafts.iter().enumerate() {
        let Operation::Move {
            id,
            parent,
            position,
            name,
            ..
        } = &draft.operation
        else {
            continue;
        };
        match view.resolve(id) {
            Ok(Target::Node(from)) => {
                code.extend(CodeMove::of(view, index, from, parent, position))
            }
            Ok(target) => {
                let to = view.moved_path(target.path(), parent, name.as_deref());
                files.extend(to.ok().map(|to| FileMove {
                    index,
                    from: target.path().clone(),
                    to,
                }));
            }
            Err(_) => {}
        }
    }
    let fault = |operation| move |error| Fault { operation, error };
    for rules in rules::ALL {
        let own = code.extract_if(.., |it| it.is_top_level() && it.is_within(rules));
        let own: Vec<_> = own.collect();
        if let Some(first) = own.first() {
            let index = first.index;
            refuse_stale_imports(drafts, &files).map_err(fault(index))?;
            code.extend(move_code(view, rules, own, drafts).map_err(fault(index))?);
        }
        if let Some(first) = files.first() {
            files::follow(view, rules, &files, &mut drafts[first.index])
                .map_err(fault(first.index))?;
        }
    }
    for it in code {
        let warnings = left_to_fix(view, &it.from).map_err(fault(it.index))?;
        drafts[it.index].remarks.warnings.extend(warnings);
    }
    Ok(())
}

/// New imports are written with the names and paths as they are now.
fn refuse_stale_imports(drafts: &[Draft], files: &[FileMove]) -> Result<()> {
    let is_rename = |it: &Draft| matches!(it.operation, Operation::Retouch { id: Some(_), .. });
    match files.is_empty() && !drafts.iter().any(is_rename) {
        true => Ok(()),
        false => Err(Error::invalid(
            "operations",
            "Code cannot move to another file in a batch that renames, or that moves a file. Send them in separate calls.",
        )),
    }
}

/// Returns the moves whose imports it cannot look after.
fn move_code(
    view: &View,
    rules: &'static Rules,
    moves: Vec<CodeMove>,
    drafts: &mut [Draft],
) -> Result<Vec<CodeMove>> {
    let Some(dialect) = rules.dialect else {
        return Ok(moves);
    };
    let project = Project::of(view, rules, None)?;
    let Some(mut relocation) = Relocation::new(&project, dialect, &moves) else {
        return Ok(moves);
    };
    relocation.plan()?;
    for it in &moves {
        if let Operation::Move {
            position: position @ Position::Start,
            ..
        } = &mut drafts[it.index].operation
        {
            *position = below_imports(dialect, &it.to);
        }
    }
    relocation.finish(&mut drafts[moves[0].index], moves[0].index)?;
    Ok(Vec::new())
}

/// Code that goes first in a file still needs the imports above it.
fn below_imports(dialect: &dyn Dialect, file: &Located) -> Position {
    let start = dialect
        .read(file.path.as_str(), file.document.text())
        .insert_at;
    let first = file
        .document
        .root()
        .children()
        .find(|it| it.range().start >= start);
    first.map_or(Position::End, |it| Position::Before(it.id()))
}

fn left_to_fix(view: &View, moved: &Located) -> Result<Vec<String>> {
    if !crate::plan::is_code(moved) {
        return Ok(Vec::new());
    }
    let is_inside =
        |hit: &Hit| hit.file.path == moved.path && moved.node().range().contains(&hit.range.start);
    let references = References::of(view, moved)?;
    let mut hits = references.hits()?;
    hits.retain(|hit| !is_inside(hit));
    let needs = references.used()?.into_iter().map(|it| it.id);
    let warnings = [
        listed(
            "Imports were not updated. It is used by",
            references::summary(hits),
        ),
        listed("Imports were not updated. It uses", needs.collect()),
    ];
    Ok(warnings.into_iter().flatten().collect())
}

/// The statement at the top of a file that holds `offset`.
fn top_level_at(file: Node, offset: usize) -> Option<Node> {
    file.children().find(|it| it.range().contains(&offset))
}
