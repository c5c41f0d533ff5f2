//! `carve serve` and `carve review`, which run until they are stopped.

use std::io;

use carve_tools::{DesktopChoice, Failure, Options, Review, Toolbox};
use clap::{Arg, ArgMatches, Command, value_parser};

use super::shared::Shared;
use super::{switch, write_lines};
use crate::call::Format;
use crate::http::Offer;
use crate::server::Server;
use crate::{http, mcp};

pub const SERVE: &str = "serve";
pub const REVIEW: &str = "review";

pub fn commands() -> [Command; 2] {
    [
        Command::new(SERVE)
            .about("Serve the tools over MCP or HTTP")
            .defer(serve_flags),
        Command::new(REVIEW)
            .about("Follow and undo what agents do here, on a page in your browser")
            .defer(|it| it.args(Shared::flags()).args(address_flags("0"))),
    ]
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

pub fn has_transport(matches: &ArgMatches) -> bool {
    matches.get_flag("mcp") || matches.get_flag("http")
}

pub fn serve(matches: &ArgMatches, mut options: Options, format: Format) -> Result<(), Failure> {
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

pub fn review(matches: &ArgMatches, options: Options) -> Result<(), Failure> {
    let setup = options.setup.clone();
    // Unlike an agent's server, it has someone at hand to tell of a wrong path.
    Review::open(&setup)?;
    Server::run(Toolbox::open(options)?, async |server| {
        http::serve(server, address(matches), setup, Offer::ReviewOnly).await
    })
}
