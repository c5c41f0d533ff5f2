//! From a stack trace to the nodes of its frames.
//!
//! A trace may come from another checkout, a container or another system, so a frame's file is the
//! one whose path shares the longest ending with it.

use std::sync::LazyLock;

use carve_workspace::{Entry, EntryKind, Located, Result, View, WorkspacePath};
use regex::Regex;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Frame {
    /// As the trace spells it.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// Empty if the trace does not say.
    pub function: String,
}

pub struct LocatedFrame {
    pub frame: Frame,
    /// The innermost named node on the line, or else the file. `None` outside the project.
    pub place: Option<Located>,
}

static FORMATS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let python = r#"File "(?<file>[^"]+)", line (?<line>[0-9]+)(?:, in (?<function>.+))?"#;
    let v8_call = r"\bat (?:async )?(?<function>.+?) \((?:eval at .+? \()*(?<file>.+?):(?<line>[0-9]+):[0-9]+\)";
    let v8_place = r"\bat (?:async )?(?<file>.+?):(?<line>[0-9]+):[0-9]+";
    [python, v8_call, v8_place].map(|format| Regex::new(format).expect("the pattern is valid"))
});

/// The Python and V8 frames in `trace`, in its order.
pub fn parse_frames(trace: &str) -> Vec<Frame> {
    let frame = |line: &str| {
        let found = FORMATS.iter().find_map(|format| format.captures(line))?;
        let function = found
            .name("function")
            .map_or("", |it| it.as_str().trim())
            .to_owned();
        Some(Frame {
            file: found["file"].to_owned(),
            line: found["line"].parse().ok()?,
            function,
        })
    };
    trace.lines().filter_map(frame).collect()
}

pub fn locate_frames(view: &View, frames: Vec<Frame>) -> Result<Vec<LocatedFrame>> {
    let mut files = view.entries_of(&view.root())?;
    files.retain(|entry| entry.kind != EntryKind::Folder);
    files.sort_by(|a, b| a.path.name().cmp(b.path.name()));
    Ok(frames
        .into_iter()
        .map(|frame| LocatedFrame {
            place: locate(view, &files, &frame),
            frame,
        })
        .collect())
}

/// `files` are sorted by name.
fn locate(view: &View, files: &[Entry], frame: &Frame) -> Option<Located> {
    let spelled = match frame.file.contains("://") {
        true => percent_encoding::percent_decode_str(frame.file.split(['?', '#']).next()?)
            .decode_utf8_lossy(),
        false => frame.file.as_str().into(),
    };
    // Python leaves the `..` of a `sys.path` entry in its traces.
    let mut names = Vec::new();
    for name in spelled.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            name => names.push(name),
        }
    }
    let name = *names.last()?;
    let namesakes = files[files.partition_point(|it| it.path.name() < name)..]
        .iter()
        .take_while(|it| it.path.name() == name);
    let served = view.workspace.folder();
    // The served folder may be the package itself, so its own name counts.
    let shared = |path: &WorkspacePath| {
        path.names()
            .rev()
            .chain(served.file_name().and_then(|name| name.to_str()))
            .zip(names.iter().rev())
            .take_while(|(a, b)| a == *b)
            .count()
    };

    let own_path = std::path::Path::new(spelled.trim_start_matches("file://"))
        .strip_prefix(served)
        .ok()
        .filter(|own| own.iter().all(|name| name != ".."));
    let is_installed =
        |name: &&str| matches!(*name, "site-packages" | "dist-packages" | "node_modules");
    let is_python = |pair: &[&str]| pair[0].starts_with("lib") && pair[1].starts_with("python3");
    let installed = names.iter().rposition(is_installed);
    let standard = (names.windows(2).rposition(is_python).map(|at| at + 1))
        .or(spelled.starts_with("node:").then_some(0))
        .filter(|_| installed.is_none() && own_path.is_none());
    // An installed package is ours only if all of its own path is.
    let least = installed.or(standard).map_or(1, |at| names.len() - at - 1);
    let candidates = namesakes
        .map(|entry| &entry.path)
        .filter(|path| match own_path {
            Some(own) => own == std::path::Path::new(path.as_str()),
            None => shared(path) >= least,
        });
    let rank = |path: &WorkspacePath| {
        let (shared, length) = (shared(path), path.names().count());
        (shared, shared >= length, shared.min(length))
    };
    let best = candidates.clone().map(rank).max()?;
    let places: Vec<_> = candidates
        .filter(|path| rank(path) == best)
        .filter_map(|path| place(view, path, frame))
        .collect();

    // Where only the file's name agrees, or several files tie, the function's name must agree too.
    let is_sure = places.len() == 1 && (own_path.is_some() || best.0 > 1 || best.0 == names.len());
    let mut agreeing = places.into_iter().filter(|place| match standard {
        // The standard library's `http/__init__.py` is not Django's, however alike their paths.
        Some(_) => !frame.function.contains('<') && is_in_function(place, frame),
        None => is_sure || is_in_function(place, frame),
    });
    agreeing.next().filter(|_| agreeing.next().is_none())
}

fn place(view: &View, path: &WorkspacePath, frame: &Frame) -> Option<Located> {
    let file = view.file(path).ok()?;
    let node = file
        .document
        .node_on_line(frame.line)
        .map_or(file.node(), |node| node.named_ancestor());
    Some(file.with(node))
}

fn is_in_function(place: &Located, frame: &Frame) -> bool {
    // V8 writes `new Pump`, `Pump.start [as run]` and `Object.<anonymous>`.
    let call = frame.function.split(" [").next().unwrap_or("");
    let name = call.rsplit([' ', '.']).next().unwrap_or("");
    let is_anonymous = name.is_empty() || name.starts_with('<');
    let has_line = place.document.node_on_line(frame.line).is_some();
    has_line
        && (is_anonymous
            || place.node().ancestors().any(|node| {
                node.name()
                    .is_some_and(|own| own.rsplit('.').next() == Some(name))
            }))
}
