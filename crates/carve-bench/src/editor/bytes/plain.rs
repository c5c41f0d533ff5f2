//! The baseline: an agent with `grep`, `read` and `replace`, whose replies are as short as can be.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use regex::Regex;
use serde_json::{Value, json};

use super::{Files, Talk};
use crate::Result;

/// A frugal agent knows where to start reading, and asks for this many lines at a time.
const WINDOW: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// Reads a file whole, once, before it looks at it or edits it.
    WholeFiles,
    /// Reads only what it must see, and edits on the strength of a grep where it can.
    Frugal,
}

pub enum Step {
    /// A regex, in every file.
    Grep(&'static str),
    /// A regex, in one file.
    GrepIn(&'static str, &'static str),
    /// The lines of a file that must be seen, from 1.
    Look(&'static str, RangeInclusive<usize>),
    /// In a file, text that is there once, and what takes its place.
    Replace(&'static str, String, String),
    /// Every occurrence in the files that a grep has found, with one call for each file.
    ReplaceInHits(&'static str, &'static str),
}

pub fn follow(steps: &[Step], files: Files, reading: Reading) -> Result<(Talk, Files)> {
    let mut agent = Agent {
        files,
        reading,
        talk: Talk::default(),
        read: BTreeSet::new(),
        hits: BTreeSet::new(),
    };
    steps.iter().try_for_each(|step| agent.take(step))?;
    Ok((agent.talk, agent.files))
}

struct Agent {
    files: Files,
    reading: Reading,
    talk: Talk,
    read: BTreeSet<String>,
    hits: BTreeSet<String>,
}

impl Agent {
    fn take(&mut self, step: &Step) -> Result {
        let is_frugal = self.reading == Reading::Frugal;
        match step {
            Step::Grep(pattern) => self.grep(pattern),
            Step::GrepIn(path, pattern) if is_frugal => self.grep_in(path, pattern),
            Step::Look(path, lines) if is_frugal => self.read_window(path, lines),
            Step::GrepIn(path, _) | Step::Look(path, _) => self.read_whole(path),
            Step::Replace(path, old, new) => match self.files.text(path)?.matches(old).count() {
                1 => self.replace(path, old, new, json!({})),
                count => Err(format!("{path} has this {count} times: {old}").into()),
            },
            Step::ReplaceInHits(old, new) => {
                for path in self.hits.clone() {
                    if self.files.text(&path)?.contains(old) {
                        self.replace(&path, old, new, json!({"all": true}))?;
                    }
                }
                Ok(())
            }
        }
    }

    fn grep(&mut self, pattern: &str) -> Result {
        let (regex, mut reply) = (Regex::new(pattern)?, String::new());
        for (path, text) in &self.files.0 {
            for hit in hits(&regex, text) {
                reply += &format!("{path}:{hit}");
                self.hits.insert(path.clone());
            }
        }
        self.talk.add("grep", &json!({"pattern": pattern}), &reply);
        Ok(())
    }

    fn grep_in(&mut self, path: &str, pattern: &str) -> Result {
        let reply = String::from_iter(hits(&Regex::new(pattern)?, self.files.text(path)?));
        self.talk
            .add("grep", &json!({"pattern": pattern, "path": path}), &reply);
        Ok(())
    }

    fn read_window(&mut self, path: &str, lines: &RangeInclusive<usize>) -> Result {
        let (offset, limit) = (
            lines.start() - 1,
            lines.clone().count().next_multiple_of(WINDOW),
        );
        let reply = self.files.lines(path, offset + 1..=offset + limit)?;
        let arguments = json!({"path": path, "offset": offset, "limit": limit});
        self.talk.add("read", &arguments, &reply);
        Ok(())
    }

    fn read_whole(&mut self, path: &str) -> Result {
        if self.read.insert(path.to_owned()) {
            self.talk
                .add("read", &json!({"path": path}), self.files.text(path)?);
        }
        Ok(())
    }

    fn replace(&mut self, path: &str, old: &str, new: &str, mut arguments: Value) -> Result {
        if self.reading == Reading::WholeFiles {
            self.read_whole(path)?;
        }
        let text = self.files.text(path)?.replace(old, new);
        self.files.0.insert(path.to_owned(), text);
        (arguments["path"], arguments["old"], arguments["new"]) =
            (path.into(), old.into(), new.into());
        self.talk.add("replace", &arguments, "ok");
        Ok(())
    }
}

fn hits(regex: &Regex, text: &str) -> impl Iterator<Item = String> {
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| regex.is_match(line))
        .map(|(number, line)| format!("{number}:{line}\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_agents_make_the_edit_and_only_one_reads_it_all() {
        let text = |first| format!("{first} = 1\n{}", "pass\n".repeat(99));
        let files = |first| Files([("a.py".to_owned(), text(first))].into());
        let steps = [
            Step::Grep("old"),
            Step::Look("a.py", 1..=2),
            Step::ReplaceInHits("old", "new"),
        ];
        for (reading, lines) in [(Reading::WholeFiles, 100), (Reading::Frugal, WINDOW)] {
            let (talk, result) = follow(&steps, files("old"), reading).unwrap();
            result.expect_same(&files("new")).unwrap();
            assert!(result.expect_same(&files("old")).is_err());
            let shown = files("old").lines("a.py", 1..=lines).unwrap();
            assert_eq!(talk.replies, format!("a.py:1:old = 1\n{shown}ok"));
        }
    }
}
