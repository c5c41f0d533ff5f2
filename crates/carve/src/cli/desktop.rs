//! `carve desktop` and `carve doctor`. There is no input here, since its rules need a lasting process.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use carve_tools::{
    Code, DESKTOP_PREFIX, DESKTOP_TOOLS, DesktopChoice, Failure, Options, Tool, person,
};
use clap::{Arg, ArgMatches, Command, value_parser};

use super::shared::Shared;
use super::{arguments, call, report};
use crate::call::{Format, Rendered};

pub const NAME: &str = "desktop";
pub const DOCTOR: &str = "doctor";
const STOP: &str = "stop";
const SETUP: &str = "setup";
const OUTPUT: &str = "output";

pub fn commands() -> [Command; 2] {
    let desktop = Command::new(NAME).about("Look at windows, or stop and resume all desktop input");
    let doctor =
        Command::new(DOCTOR).about("Say what works on this machine, and how to mend what does not");
    [
        desktop.defer(declare),
        doctor.defer(|it| it.args(Shared::flags())),
    ]
}

fn declare(desktop: Command) -> Command {
    let look = |name: &'static str| {
        let command = Command::new(name).args(Shared::flags());
        tool(name).map(|tool| arguments::declare(command.about(tool.description), tool))
    };
    let output = Arg::new(OUTPUT)
        .long(OUTPUT)
        .short('o')
        .value_name("FILE")
        .value_parser(value_parser!(PathBuf))
        .help("Where to write the PNG [default: standard output]");
    let switches = [
        (
            SETUP,
            "Install the extension that GNOME needs, or ask macOS for permissions",
        ),
        (STOP, "Trip the kill switch, as Esc-Esc does"),
        (
            "resume",
            "Clear the kill switch. It asks first, on the terminal",
        ),
    ];
    desktop
        .args(Shared::flags())
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(
            [
                look("windows"),
                look("observe"),
                look("capture").map(|it| it.arg(output)),
            ]
            .into_iter()
            .flatten(),
        )
        .subcommands(
            switches.map(|(name, about)| Command::new(name).about(about).args(Shared::flags())),
        )
}

fn tool(command: &str) -> Option<&'static Tool> {
    let name = if command == "windows" {
        "list_windows"
    } else {
        command
    };
    DESKTOP_TOOLS
        .iter()
        .find(|tool| tool.name.strip_prefix(DESKTOP_PREFIX) == Some(name))
}

pub fn run(top: &ArgMatches, desktop: &ArgMatches) -> ExitCode {
    let Some((name, own)) = desktop.subcommand() else {
        return ExitCode::FAILURE;
    };
    let Shared { options, format } = Shared::read(&[top, desktop, own]);
    let Some(tool) = tool(name) else {
        let outcome = match name {
            SETUP => person::set_up(),
            STOP => person::stop(),
            _ => person::resume(confirm),
        };
        return report(outcome, Format::Text);
    };
    let options = Options {
        desktop: Some(DesktopChoice::Shared),
        ..options
    };
    let reply = arguments::collect(own, tool).and_then(|it| call(tool.name, it, options, format));
    let output = own.try_get_one::<PathBuf>(OUTPUT).ok().flatten();
    report(
        reply.and_then(|it| save_picture(it, output, format)),
        format,
    )
}

/// Returns what is left to print.
fn save_picture(
    Rendered { text, png }: Rendered,
    output: Option<&PathBuf>,
    format: Format,
) -> Result<String, Failure> {
    let Some(png) = png.and_then(|it| STANDARD.decode(it).ok()) else {
        return Ok(text);
    };
    let written = match output {
        Some(file) => std::fs::write(file, png).map(|()| text),
        None if format == Format::Json => Ok(text),
        None if io::stdout().is_terminal() => {
            return Err(Failure::invalid(
                OUTPUT,
                "Give --output FILE, or pipe the PNG.",
            ));
        }
        None => io::stdout().write_all(&png).map(|()| String::new()),
    };
    written.map_err(|error| Failure::new(Code::Io, format!("Cannot write the picture: {error}.")))
}

/// A pipe will not do, since an agent with a shell has those.
fn confirm() -> Result<(), Failure> {
    let refused = |error| Failure::forbidden("kill switch", error);
    if !io::stdin().is_terminal() {
        return Err(refused(
            "Only a person may resume. Run `carve desktop resume` in a terminal.",
        ));
    }
    let _ = write!(
        io::stderr(),
        "Let agents use the mouse and keyboard again? [y/N] "
    );
    let answer = io::stdin()
        .lines()
        .next()
        .and_then(Result::ok)
        .unwrap_or_default();
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(refused("Desktop input stays stopped.")),
    }
}

pub fn doctor(format: Format) -> ExitCode {
    let diagnosis = person::doctor();
    let status = report(Ok(format.reply(&diagnosis)), format);
    if diagnosis.ok {
        status
    } else {
        ExitCode::FAILURE
    }
}
