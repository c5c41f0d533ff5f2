//! Precision and recall against a language server, by line.
//!
//! Definitions and comments are left out of its answer, as `find_references` leaves them out, and
//! so are quoted annotations, which are never certain. Lines that lack the name are left out on
//! both sides, because servers differ on following aliases.

use std::collections::{BTreeMap, BTreeSet};

use carve_refactor::References;
use carve_syntax::{Role, Token};
use carve_workspace::{Located, Task, View, Workspace};

use crate::language_server::{LanguageServer, Position};
use crate::{Arguments, Result, sample};

type Line = (String, usize);

#[derive(Default)]
struct Tally {
    definitions: usize,
    theirs: usize,
    certain: usize,
    certain_and_theirs: usize,
    uncertain: usize,
    uncertain_and_theirs: usize,
}

pub fn run(workspace: &Workspace, arguments: &Arguments) -> Result<()> {
    let task = Task::default();
    let view = workspace.view(&task)?;
    let mut server = LanguageServer::start(&arguments.command, workspace.folder())?;
    let files = sample::files(&view, &arguments.under)?;
    // A server may answer before it has listed the project.
    if let Some(first) = files.first() {
        server.references(first, 0)?;
        std::thread::sleep(std::time::Duration::from_secs(5));
    }
    for &kind in &arguments.kinds {
        let mut tally = Tally::default();
        for target in sample::definitions(&files, kind, arguments)
            .iter()
            .take(arguments.count)
        {
            compare(&view, &mut server, target, &arguments.under, &mut tally)?;
        }
        let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole.max(1) as f64;
        println!(
            "{kind:?}: {} definitions, {} sites; precision {:.1}%, recall {:.1}%, {:.1}% with the {} uncertain",
            tally.definitions,
            tally.theirs,
            percent(tally.certain_and_theirs, tally.certain),
            percent(tally.certain_and_theirs, tally.theirs),
            percent(
                tally.certain_and_theirs + tally.uncertain_and_theirs,
                tally.theirs
            ),
            tally.uncertain,
        );
    }
    Ok(())
}

fn compare(
    view: &View,
    server: &mut LanguageServer,
    target: &Located,
    under: &str,
    tally: &mut Tally,
) -> Result<()> {
    let range = target
        .node()
        .name_range()
        .ok_or("a definition has no name")?;
    let name = &target.document.text()[range.clone()];
    let mut theirs = BTreeSet::new();
    for position in server.references(target, range.start)? {
        if position.0.starts_with(under) && is_use(view, &position, name, target) == Some(true) {
            theirs.insert((position.0, position.1 + 1));
        }
    }
    let mut ours: BTreeMap<Line, bool> = BTreeMap::new();
    for user in References::of(view, target)?.users()? {
        let is_counted = user.file.as_str().starts_with(under);
        for site in user
            .sites
            .iter()
            .filter(|it| is_counted && it.text.contains(name))
        {
            *ours.entry((user.file.to_string(), site.line)).or_default() |= site.certain;
        }
    }
    let note = |what, (path, line): &Line| eprintln!("{what} {} {path}:{line}", target.node().id());
    for (line, &is_certain) in &ours {
        let is_theirs = usize::from(theirs.contains(line));
        if is_certain {
            (tally.certain, tally.certain_and_theirs) =
                (tally.certain + 1, tally.certain_and_theirs + is_theirs);
        } else {
            (tally.uncertain, tally.uncertain_and_theirs) =
                (tally.uncertain + 1, tally.uncertain_and_theirs + is_theirs);
        }
        match (is_certain, is_theirs) {
            (true, 0) => note("extra", line),
            (false, 1) => note("uncertain", line),
            _ => {}
        }
    }
    (theirs.iter().filter(|it| !ours.contains_key(it))).for_each(|line| note("missed", line));
    (tally.definitions, tally.theirs) = (tally.definitions + 1, tally.theirs + theirs.len());
    Ok(())
}

/// Whether `name` is written at a position, in code and not as the name of a definition.
fn is_use(
    view: &View,
    (path, row, column): &Position,
    name: &str,
    target: &Located,
) -> Option<bool> {
    let document = view.locate(&view.resolve(path).ok()?).ok()??.document;
    let text = document.text();
    let line: usize = text.split_inclusive('\n').take(*row).map(str::len).sum();
    let mut units = 0;
    let (before, _) = text[line..].char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units > *column
    })?;
    let range = line + before..line + before + name.len();
    let around = document.node_around(range.clone());
    // A variable's later assignments are uses of it.
    let is_definition = around.name_range() == Some(range.clone())
        && (around.role() != Role::Variable || around.id() == target.node().id());
    Some(
        text.get(range.clone()) == Some(name)
            && !is_definition
            && !matches!(
                document.token(range),
                Token::Other | Token::QuotedAnnotation
            ),
    )
}
