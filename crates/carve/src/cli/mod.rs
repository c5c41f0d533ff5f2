//! The command line: `carve serve`, one command for each tool, and those that only a person runs.

mod arguments;
mod demo;
mod desktop;
mod input;
mod output;
mod progress;
mod serve;
mod setup;
mod shared;

use std::process::ExitCode;

use carve_tools::{Failure, Options, TOOLS, Tool, Toolbox};
use clap::{Arg, ArgAction, Command};

use self::output::{finish, help, report, write_lines};
use self::progress::Progress;
use self::shared::Shared;
use crate::call::{Arguments, Call, Format, Rendered};
use crate::{NAME, VERSION};

const TRUST: &str = "trust";
const RUN: &str = "run";

pub fn run() -> ExitCode {
    let mut command = command();
    let matches = command.get_matches_mut();
    let Some((name, own)) = matches.subcommand() else {
        return help(&mut command);
    };
    let Shared { options, format } = Shared::read(&[&matches, own]);
    match find_tool(name) {
        Some(tool) => report(
            arguments::collect(own, tool)
                .and_then(|it| call(tool.name, it, options, format))
                .map(|it| it.text),
            format,
        ),
        None if name == RUN => report(
            arguments::custom(own)
                .and_then(|(tool, it)| call(&tool, it, options, format))
                .map(|it| it.text),
            format,
        ),
        None if name == desktop::NAME => desktop::run(&matches, own),
        None if name == desktop::DOCTOR => desktop::doctor(format),
        None if name == serve::REVIEW => finish(serve::review(own, options)),
        None if name == demo::NAME => report(demo::run(), Format::Text),
        None if name == setup::INIT => report(setup::init(options.setup), Format::Text),
        None if name == setup::COMPLETIONS => {
            report(Ok(setup::completions(own, self::command())), Format::Text)
        }
        None if name == TRUST => report(
            carve_tools::trust(&options.setup.path.unwrap_or_else(|| ".".into())),
            Format::Text,
        ),
        None if serve::has_transport(own) => finish(serve::serve(own, options, format)),
        None => match command.find_subcommand_mut(serve::SERVE) {
            Some(serve) => help(serve),
            None => ExitCode::FAILURE,
        },
    }
}

fn command() -> Command {
    Command::new(NAME)
        .version(VERSION)
        .about("Read and edit code by name, without damaging a file")
        .args(Shared::flags())
        .subcommands(serve::commands())
        .subcommands(TOOLS.iter().map(tool_command))
        .subcommand(
            Command::new(RUN)
                .about("Run a tool from carvesettings.toml")
                .defer(|it| arguments::declare_custom(it.args(Shared::flags()))),
        )
        .subcommands(desktop::commands())
        .subcommand(demo::command())
        .subcommands(setup::commands())
        .subcommand(
            Command::new(TRUST)
                .about("Let the formatters of a cloned carvesettings.toml run")
                .defer(|it| it.args(Shared::flags())),
        )
}

fn find_tool(name: &str) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.name == name)
}

fn tool_command(tool: &Tool) -> Command {
    let summary = tool.description.split(". ").next().unwrap_or_default();
    Command::new(tool.name.to_owned())
        .aliases(tool.name.contains('_').then(|| tool.name.replace('_', "-")))
        .about(summary.trim_end_matches('.').to_owned())
        // Only the command that was invoked pays for its schema.
        .defer(|command| match find_tool(command.get_name()) {
            Some(tool) => arguments::declare(command.args(Shared::flags()), tool),
            None => command,
        })
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .action(ArgAction::SetTrue)
        .help(help)
}

fn call(
    tool: &str,
    arguments: Arguments,
    options: Options,
    format: Format,
) -> Result<Rendered, Failure> {
    let toolbox = Toolbox::open(Options {
        export_anywhere: true,
        ..options
    })?;
    let progress = Progress::start();
    let call = Call {
        tool: tool.to_owned(),
        arguments,
        format,
        task: progress.task(),
    };
    call.run(&toolbox)
}

#[cfg(test)]
mod tests {
    /// Deferred commands are otherwise checked only when someone runs them.
    #[test]
    fn every_command_is_well_formed() {
        super::command().debug_assert();
    }
}
