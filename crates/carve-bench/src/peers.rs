//! The tools that Carve is compared with.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{Answer, ensure};
use crate::{Result, process};

const CTAGS: &str = "ctags";
const RIPGREP: &str = "rg";

pub struct Peers {
    ast_grep: PathBuf,
    root: PathBuf,
}

impl Peers {
    pub fn new(ast_grep: &Path, root: &Path) -> Result<Self> {
        let ast_grep = process::locate(ast_grep)?;
        let mut start = [0; 2];
        File::open(&ast_grep)?.read_exact(&mut start)?;
        ensure(
            &start != b"#!",
            "--ast-grep is a script, whose start would count against it: give the native binary",
        )?;
        let root = root.to_owned();
        Ok(Self { ast_grep, root })
    }

    pub fn versions(&self) -> Result<Vec<String>> {
        let programs = [&self.ast_grep, Path::new(CTAGS), Path::new(RIPGREP)];
        programs.into_iter().map(process::version).collect()
    }

    pub fn ast_grep(&self, arguments: &[&str]) -> Result<Answer> {
        self.run(&self.ast_grep, arguments)
    }

    pub fn ctags(&self) -> Result<Answer> {
        self.run(CTAGS, &["-R", "--languages=Python", "-f", "-"])
    }

    pub fn ripgrep(&self, word: &str) -> Result<Answer> {
        self.run(RIPGREP, &["--no-config", "-n", "-w", word, "-tpy"])
    }

    fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Result<Answer> {
        let mut command = Command::new(program.as_ref());
        process::run(command.args(arguments).current_dir(&self.root))
    }
}
