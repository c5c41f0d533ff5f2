//! `carve init` and `carve completions`, which a person runs once.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

use carve_tools::{Code, Failure, SETTINGS_FILE, Setup};
use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;

use super::shared::Shared;
use crate::NAME;

pub const INIT: &str = "init";
pub const COMPLETIONS: &str = "completions";
const SHELL: &str = "shell";

pub fn commands() -> [Command; 2] {
    let shell = Arg::new(SHELL)
        .required(true)
        .value_parser(value_parser!(Shell));
    [
        Command::new(INIT)
            .about("Write a commented carvesettings.toml, and say how to add Carve to an agent")
            .defer(|it| it.args(Shared::flags())),
        Command::new(COMPLETIONS)
            .about("Print a shell's completion script")
            .arg(shell)
            .defer(|it| it.args(Shared::flags())),
    ]
}

pub fn init(Setup { path, policy, .. }: Setup) -> Result<String, Failure> {
    policy.permit_writing()?;
    let path = path.as_deref().unwrap_or(Path::new("")).join(SETTINGS_FILE);
    let written =
        File::create_new(&path).and_then(|mut it| it.write_all(include_bytes!("settings.toml")));
    let news = match written {
        Ok(()) => "Wrote",
        Err(error) if error.kind() == ErrorKind::AlreadyExists => "Kept your",
        Err(error) => {
            return Err(Failure::new(
                Code::Io,
                format!("Cannot write {}: {error}.", path.display()),
            ));
        }
    };
    Ok(format!(
        "{news} {}.\n\n{}",
        path.display(),
        include_str!("clients.txt")
    ))
}

pub fn completions(matches: &ArgMatches, mut all: Command) -> String {
    let mut script = Vec::new();
    if let Some(&shell) = matches.get_one::<Shell>(SHELL) {
        clap_complete::generate(shell, &mut all, NAME, &mut script);
    }
    String::from_utf8_lossy(&script).into_owned()
}
