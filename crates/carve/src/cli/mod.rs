//! The command line: `carve serve`, one command for each tool, and those that only a person runs.

mod arguments;
mod demo;
mod desktop;
mod input;
mod progress;
mod setup;
mod shared;

use std::io::{self, Write};
use std::process::ExitCode;

use carve_tools::{Code, DesktopChoice, Failure, Options, Review, TOOLS, Tool, Toolbox};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use self::progress::Progress;
use self::shared::Shared;
use crate::call::{Arguments, Call, Format, Rendered};
use crate::http::Offer;
use crate::server::Server;
use crate::{NAME, VERSION, http, mcp};

const SERVE: &str = "serve";
const REVIEW: &str = "review";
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
        None if name == REVIEW => {
            review(own, options).map_or_else(|it| fail(&it), |()| ExitCode::SUCCESS)
        }
        None if name == demo::NAME => report(demo::run(), Format::Text),
        None if name == setup::INIT => report(setup::init(options.setup), Format::Text),
        None if name == setup::COMPLETIONS => {
            report(Ok(setup::completions(own, self::command())), Format::Text)
        }
        None if name == TRUST => report(
            carve_tools::trust(&options.setup.path.unwrap_or_else(|| ".".into())),
            Format::Text,
        ),
        None if own.get_flag("mcp") || own.get_flag("http") => match serve(own, options, format) {
            Ok(()) => ExitCode::SUCCESS,
            // Even with `--json`: a server's standard output is for its protocol.
            Err(failure) => fail(&failure),
        },
        None => match command.find_subcommand_mut(SERVE) {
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
        .subcommand(
            Command::new(SERVE)
                .about("Serve the tools over MCP or HTTP")
                .defer(serve_flags),
        )
        .subcommand(
            Command::new(REVIEW)
                .about("Follow and undo what agents do here, on a page in your browser")
                .defer(|it| it.args(Shared::flags()).args(address_flags("0"))),
        )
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
            Some(tool) => {
                let command = command.about(tool.description.to_owned());
                arguments::declare(command.args(Shared::flags()), tool)
            }
            None => command,
        })
}

fn serve_flags(command: Command) -> Command {
    command.args(Shared::flags()).args([
        switch(
            "mcp",
            "Speak MCP on standard input and output. Wins over --http",
        ),
        switch("http", "Serve JSON over HTTP, and MCP at /mcp"),
        Arg::new("desktop")
            .long("desktop")
            .value_name("WHICH")
            .num_args(0..=1)
            .value_parser(["shared", "private"])
            .default_missing_value("shared")
            .help("Add the desktop tools: on your desktop, or on a private one that ends with the server"),
    ]).args(address_flags("8080"))
}

fn address_flags(port: &'static str) -> [Arg; 2] {
    [
        Arg::new("host")
            .long("host")
            .value_name("HOST")
            .default_value("127.0.0.1")
            .help("The address to listen on. Any but loopback needs CARVE_TOKEN"),
        Arg::new("port")
            .long("port")
            .value_name("PORT")
            .value_parser(value_parser!(u16))
            .default_value(port)
            .help("The port to listen on; 0 takes a free one"),
    ]
}

fn address(matches: &ArgMatches) -> (String, u16) {
    let host = matches.get_one::<String>("host").cloned();
    let port = matches.get_one::<u16>("port").copied();
    (host.unwrap_or_default(), port.unwrap_or_default())
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .action(ArgAction::SetTrue)
        .help(help)
}

fn serve(matches: &ArgMatches, mut options: Options, format: Format) -> Result<(), Failure> {
    options.setup.is_lasting = true;
    let setup = options.setup.clone();
    options.desktop = matches
        .get_one::<String>("desktop")
        .map(|which| match which.as_str() {
            "private" => DesktopChoice::Private,
            _ => DesktopChoice::Shared,
        });
    let toolbox = Toolbox::open(options)?;
    if let Some(environment) = toolbox.desktop_environment() {
        let _ = write_lines(io::stderr(), &format!("Private desktop: {environment}"));
    }
    Server::run(toolbox, async |server| {
        if matches.get_flag("mcp") {
            mcp::serve_stdio(server, format).await
        } else {
            http::serve(server, address(matches), setup, Offer::Everything(format)).await
        }
    })
}

fn review(matches: &ArgMatches, options: Options) -> Result<(), Failure> {
    let setup = options.setup.clone();
    // Unlike an agent's server, it has someone at hand to tell of a wrong path.
    Review::open(&setup)?;
    Server::run(Toolbox::open(options)?, async |server| {
        http::serve(server, address(matches), setup, Offer::ReviewOnly).await
    })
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

fn report(outcome: Result<String, Failure>, format: Format) -> ExitCode {
    let (text, status) = match outcome {
        Ok(reply) => (reply, ExitCode::SUCCESS),
        Err(failure) if format == Format::Json => (format.failure(&failure), ExitCode::FAILURE),
        Err(failure) => return fail(&failure),
    };
    match write_lines(io::stdout().lock(), &text) {
        // A closed pipe means that the reader has seen enough.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let error = format!("The call ended, but its reply cannot be written: {error}.");
            fail(&Failure::new(Code::Io, error))
        }
        _ => status,
    }
}

fn fail(failure: &Failure) -> ExitCode {
    let _ = write_lines(io::stderr(), &failure.to_string());
    ExitCode::FAILURE
}

fn help(command: &mut Command) -> ExitCode {
    let _ = write_lines(io::stderr(), &command.render_help().to_string());
    ExitCode::FAILURE
}

fn write_lines(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes())?;
    if !text.is_empty() && !text.ends_with('\n') {
        stream.write_all(b"\n")?;
    }
    stream.flush()
}

#[cfg(test)]
mod tests {
    /// Deferred commands are otherwise checked only when someone runs them.
    #[test]
    fn every_command_is_well_formed() {
        super::command().debug_assert();
    }
}
