//! Finding a frame's file and node.
//!
//! A trace may come from another checkout, a container or another system, so a frame's file is the
//! one whose path shares the longest ending with it.

use carve_workspace::{Entry, EntryKind, Located, Result, View, WorkspacePath};

use super::Frame;
use crate::words::is_word;

pub struct LocatedFrame {
    pub frame: Frame,
    /// The innermost named node on the line, or else the file. `None` outside the project.
    pub place: Option<Located>,
}

pub fn locate_frames(view: &View, frames: Vec<Frame>) -> Result<Vec<LocatedFrame>> {
    if frames.is_empty() {
        return Ok(Vec::new());
    }
    let mut files = view.entries_of(&view.root())?.to_vec();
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
    let mut names = Vec::from_iter(frame.package.iter().flat_map(|it| it.split('/')));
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
    let is_python = |pair: &[&str]| pair[0].starts_with("lib") && pair[1].starts_with("python3");
    let installed = installed_at(&names);
    let standard = (names.windows(2).rposition(is_python).map(|at| at + 1))
        .or(spelled.starts_with("node:").then_some(0))
        .filter(|_| installed.is_none() && own_path.is_none());
    // An installed package is ours only if all of its own path is.
    let least = match installed.or(standard) {
        // So is a Java class, whose folders must spell its package.
        _ if frame.package.is_some() && name.ends_with(".java") => names.len(),
        Some(at) => names.len() - at - 1,
        None => 1,
    };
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

/// The last folder of the place where a package manager keeps what it installs.
fn installed_at(names: &[&str]) -> Option<usize> {
    (0..names.len()).rfind(|&at| {
        matches!(
            names[..=at],
            [
                ..,
                "site-packages" | "dist-packages" | "node_modules" | "gems" | "vendor" | "rustc"
            ] | [.., "registry", "src", _]
                | [.., "git", "checkouts"]
                | [.., "pkg", "mod"]
                | [.., "rustlib", "src"]
                | [.., "lib", "ruby"]
        ) || matches!(names[..=at], [.., "lib" | "local" | "share", go] if go.starts_with("go"))
    })
}

fn is_in_function(place: &Located, frame: &Frame) -> bool {
    // V8 writes `new Pump`, `Pump.start [as run]` and `Object.<anonymous>`.
    let call = frame.function.split(" [").next().unwrap_or("");
    let last = call.rsplit([' ', '.']).next().unwrap_or("");
    let is_anonymous = last.is_empty() || last.starts_with('<') || call.starts_with("<top");
    // Others wrap the name: `main.(*Pump).start.func1`, `lambda$start$0`, `block in Pump#start`.
    let is_called = |name: &str| call.split(|c| !is_word(c)).any(|word| word == name);
    let has_line = place.document.node_on_line(frame.line).is_some();
    let mut names = place.node().ancestors().filter_map(|node| node.name());
    has_line
        && (is_anonymous
            || names.any(|own| own.rsplit(['.', '$', '#']).next().is_some_and(is_called)))
}
