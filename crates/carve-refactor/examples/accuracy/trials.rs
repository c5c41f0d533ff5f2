//! Random renames and moves, each judged by the project's own tests or compiler and then undone.

use std::collections::BTreeMap;
use std::process::Command;

use carve_refactor::{Possible, Rename, Request};
use carve_workspace::{Authorship, EntryKind, Located, Operation, Position, Task, Workspace};

use crate::{Arguments, Measure, Result, sample};

pub fn run(workspace: &Workspace, arguments: &Arguments) -> Result<()> {
    let task = Task::default();
    let files = sample::files(&workspace.view(&task)?, &arguments.under)?;
    let original = contents(workspace, &task)?;
    if let Some(output) = check(workspace, &arguments.command)? {
        return Err(format!("the command fails before any change:\n{output}").into());
    }
    for &kind in &arguments.kinds {
        let (mut passed, mut failed, mut warned, mut refused) = (0, 0, 0, 0);
        for target in sample::definitions(&files, kind, arguments) {
            if passed + failed == arguments.count {
                break;
            }
            let is_conditional = target.node().parent() != Some(target.document.root());
            if is_conditional && matches!(arguments.measure, Measure::Moves) {
                continue;
            }
            let (request, writer) = (
                request(arguments, &target, &files),
                workspace.writer(&task)?,
            );
            let planned = match carve_refactor::plan(&writer.view, std::slice::from_ref(&request)) {
                Ok(planned) => planned,
                Err(faults) => {
                    eprintln!("refused {}: {}", target.node().id(), faults[0].error);
                    refused += 1;
                    continue;
                }
            };
            writer.commit(
                planned.plan,
                Authorship::default(),
                &[Authorship::default()],
                0,
            )?;
            drop(writer);
            match check(workspace, &arguments.command)? {
                None => passed += 1,
                Some(output) => {
                    eprintln!(
                        "FAILED {request:?} {:?}\n{output}",
                        planned.remarks[0].warnings
                    );
                    failed += 1;
                    warned += usize::from(!planned.remarks[0].warnings.is_empty());
                }
            }
            workspace.writer(&task)?.undo(None, false, 0)?;
            if contents(workspace, &task)? != original {
                return Err(format!("undo did not restore the project after {request:?}").into());
            }
        }
        println!(
            "{kind:?}: {passed} passed, {failed} failed ({warned} with a warning), {refused} refused"
        );
    }
    Ok(())
}

fn request(arguments: &Arguments, target: &Located, files: &[Located]) -> Request {
    let (id, name) = (target.node().id(), target.node().name().unwrap_or(""));
    let others = files.iter().filter(|it| it.path != target.path);
    let other =
        others.min_by_key(|it| sample::shuffle_key(&format!("{id}{}", it.path), arguments.seed));
    let other = &other.unwrap_or(target).path;
    let (id, parent, name) = match arguments.measure {
        Measure::Moves => (id, other.to_string(), None),
        Measure::FileMoves => (
            target.path.to_string(),
            other.parent().unwrap_or_default().to_string(),
            Some(target.path.name().replacen('.', "_moved.", 1)),
        ),
        _ => {
            let (new_name, possible) = (
                format!("{name}Q7"),
                arguments.include.then_some(Possible::Include),
            );
            return Request::Rename(Rename {
                id,
                new_name,
                possible,
            });
        }
    };
    Request::Edit(Operation::Move {
        id,
        parent,
        position: Position::End,
        name,
        expected_hash: None,
    })
}

/// The end of the command's output, if it fails.
fn check(workspace: &Workspace, command: &[String]) -> Result<Option<String>> {
    let output = (Command::new(&command[0])
        .args(&command[1..])
        .current_dir(workspace.folder()))
    .output()?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let end = &text[text.ceil_char_boundary(text.len().saturating_sub(700))..];
    Ok((!output.status.success()).then(|| end.to_owned()))
}

fn contents(workspace: &Workspace, task: &Task) -> Result<BTreeMap<String, Vec<u8>>> {
    let view = workspace.view(task)?;
    let entries = view.entries_of(&view.root())?;
    let files = entries.iter().filter(|it| it.kind == EntryKind::File);
    let read = |path: String| Ok((path.clone(), std::fs::read(workspace.folder().join(path))?));
    files.map(|it| read(it.path.to_string())).collect()
}
