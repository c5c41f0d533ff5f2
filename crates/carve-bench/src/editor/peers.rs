//! The tools that Carve is compared with.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::lines::Tongue;
use crate::measure::{Answer, ensure};
use crate::{Result, process};

const CTAGS: &str = "ctags";
const RIPGREP: &str = "rg";

pub struct Peers {
    ast_grep: PathBuf,
    root: PathBuf,
    tongue: &'static Tongue,
}

pub fn native(ast_grep: &Path) -> Result<PathBuf> {
    let ast_grep = process::locate(ast_grep)?;
    let mut start = [0; 2];
    File::open(&ast_grep)?.read_exact(&mut start)?;
    ensure(
        &start != b"#!",
        "--ast-grep is a script, whose start would count against it: give the native binary",
    )?;
    Ok(ast_grep)
}

pub fn versions(ast_grep: &Path) -> Result<Vec<String>> {
    let programs = [ast_grep, Path::new(CTAGS), Path::new(RIPGREP)];
    programs.into_iter().map(process::version).collect()
}

impl Peers {
    pub fn new(ast_grep: &Path, root: &Path, tongue: &'static Tongue) -> Result<Self> {
        let ast_grep = native(ast_grep)?;
        let root = root.to_owned();
        Ok(Self {
            ast_grep,
            root,
            tongue,
        })
    }

    pub fn ast_grep(&self, arguments: &[&str]) -> Result<Answer> {
        self.run(&self.ast_grep, arguments)
    }

    /// `ast-grep run` for a pattern.
    pub fn search(&self, pattern: &str, more: &[&str]) -> Result<Answer> {
        self.ast_grep(&[&["run", "-l", self.tongue.name, "-p", pattern], more].concat())
    }

    pub fn ctags(&self) -> Result<Answer> {
        let only = format!("--languages={}", self.tongue.ctags);
        self.run(CTAGS, &["-R", &only, "-f", "-"])
    }

    pub fn ctags_of_every_language(&self) -> Result<Answer> {
        self.run(CTAGS, &["-R", "-f", "-"])
    }

    pub fn ripgrep(&self, word: &str) -> Result<Answer> {
        self.run(
            RIPGREP,
            &["--no-config", "-n", "-w", word, "-t", self.tongue.extension],
        )
    }

    fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Result<Answer> {
        let mut command = Command::new(program.as_ref());
        process::run(command.args(arguments).current_dir(&self.root))
    }
}
