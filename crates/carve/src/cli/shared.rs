//! The flags that every command takes, before or after its name.

use std::path::PathBuf;

use carve_tools::{Options, Policy, Setup};
use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::switch;
use crate::call::Format;

pub struct Shared {
    pub options: Options,
    pub format: Format,
}

impl Shared {
    /// Declared at every level, since clap's global flags would keep only one level's `--import`s.
    pub fn flags() -> [Arg; 8] {
        let path = |name| {
            Arg::new(name)
                .long(name)
                .value_name("PATH")
                .value_parser(value_parser!(PathBuf))
        };
        [
            path("path").help("The folder or single file to work on [default: the current folder]"),
            path("file").help("The same as --path, which wins over it"),
            Arg::new("import")
                .long("import")
                .value_name("PATH")
                .action(ArgAction::Append)
                .help("Include an ignored file or folder. May be repeated"),
            switch("json", "Reply in JSON instead of text"),
            switch("read-only", "Refuse every change"),
            switch("no-create", "Refuse to create files"),
            switch("no-delete", "Refuse to delete or move files and folders"),
            switch(
                "allow-custom-tools",
                "Run the tools, formatters and grammars that carvesettings.toml names",
            ),
        ]
        .map(|flag| flag.help_heading("Shared options"))
    }

    /// `levels` are those of the command line, from `carve` itself down.
    pub fn read(levels: &[&ArgMatches]) -> Self {
        let is_set = |name| levels.iter().any(|level| level.get_flag(name));
        let path = |name| {
            levels
                .iter()
                .rev()
                .find_map(|level| level.get_one::<PathBuf>(name))
        };
        let imports = levels
            .iter()
            .flat_map(|level| level.get_many::<String>("import").into_iter().flatten());
        let policy = Policy {
            read_only: is_set("read-only"),
            no_create: is_set("no-create"),
            no_delete: is_set("no-delete"),
            allow_custom_tools: is_set("allow-custom-tools"),
        };
        let setup = Setup {
            path: path("path").or(path("file")).cloned(),
            policy,
            ..Setup::default()
        };
        let options = Options {
            setup,
            imports: imports.cloned().collect(),
            ..Options::default()
        };
        let format = if is_set("json") {
            Format::Json
        } else {
            Format::Text
        };
        Self { options, format }
    }
}
