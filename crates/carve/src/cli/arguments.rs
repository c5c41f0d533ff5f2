//! From a tool's request schema to flags, and from the flags given to its arguments.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use carve_tools::{Failure, Manual, Parameter, Tool};
use clap::builder::ValueParser;
use clap::{Arg, ArgGroup, ArgMatches, Command, value_parser};

use super::input::{self, STDIN};
use crate::call::Arguments;

/// The parameters that may also come from a file or standard input.
const LONG_TEXTS: [&str; 3] = ["snippet", "traceback", "operations"];

/// The ways to give one parameter. Each is an argument of its own to clap.
#[derive(Clone, Copy)]
enum Way {
    Position,
    Flag,
    File,
}

impl Way {
    fn id(self, parameter: &Parameter) -> String {
        format!("{}:{}", parameter.name, self as u8)
    }

    fn get<'m, T>(self, matches: &'m ArgMatches, parameter: &Parameter) -> Option<&'m T>
    where
        T: Clone + Send + Sync + 'static,
    {
        matches.try_get_one(&self.id(parameter)).ok().flatten()
    }
}

/// Nothing is marked as required: the toolbox says what is missing, as it does to every caller.
pub fn declare(command: Command, tool: &Tool) -> Command {
    let Manual {
        description,
        schema,
    } = tool.manual();
    let mut command = command.about(description);
    for parameter in Parameter::all(&schema) {
        let mut ways = Vec::new();
        let place = tool.positional.iter().position(|&n| n == parameter.name);
        if let Some(place) = place {
            ways.push(positional(&parameter).index(place + 1));
        }
        let flag = flag(&parameter);
        // `--path` always means the workspace, so a parameter of that name is positional only.
        let clashes = |other: &Arg| other.get_long() == flag.get_long();
        if !command.get_arguments().any(clashes) {
            ways.push(flag);
        }
        if LONG_TEXTS.contains(&parameter.name) {
            ways.push(file_flag(&parameter));
        }
        if ways.len() > 1 {
            let at_most_one = ArgGroup::new(format!("{}:any", parameter.name));
            command = command.group(at_most_one.args(ways.iter().map(Arg::get_id)));
        }
        command = command.args(ways);
    }
    command
}

fn value(way: Way, parameter: &Parameter) -> Arg {
    let mut help = parameter.help();
    if parameter.required {
        help.push_str(" [required]");
    }
    Arg::new(way.id(parameter))
        .value_name(parameter.name.to_uppercase())
        .help(help.trim_start().to_owned())
        .value_parser(value_check(parameter))
}

/// Makes a mistyped number or switch a usage error. The value stays text until it is collected.
fn value_check(parameter: &Parameter) -> ValueParser {
    match parameter.kind() {
        "integer" => ValueParser::new(|text: &str| text.parse::<i64>().map(|n| n.to_string())),
        "boolean" => ValueParser::new(|text: &str| text.parse::<bool>().map(|b| b.to_string())),
        _ => ValueParser::string(),
    }
}

fn positional(parameter: &Parameter) -> Arg {
    let argument = value(Way::Position, parameter).allow_hyphen_values(true);
    match parameter.kind() {
        "integer" | "boolean" => argument,
        _ => argument.value_parser(unless_flag),
    }
}

/// `- item` is a value, but a misspelt `--dry-rn` must never be written into a file as a snippet.
fn unless_flag(text: &str) -> Result<String, &'static str> {
    let name = text.strip_prefix("--").or(text.strip_prefix('-'));
    let name = name.and_then(|rest| rest.split('=').next());
    let is_flag = name.is_some_and(|name| {
        name.starts_with(char::is_alphabetic) && !name.contains(char::is_whitespace)
    });
    let mut before = std::env::args_os().take_while(|word| word != text);
    if is_flag && !before.any(|word| word == "--") {
        return Err("there is no such flag; to pass this as a value, put `--` before it");
    }
    Ok(text.to_owned())
}

fn flag(parameter: &Parameter) -> Arg {
    let name = parameter.name;
    let flag = value(Way::Flag, parameter)
        .long(name.replace('_', "-"))
        .aliases(name.contains('_').then(|| name.to_owned()));
    match parameter.kind() {
        "boolean" => flag
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
        _ => flag.allow_hyphen_values(true),
    }
}

fn file_flag(parameter: &Parameter) -> Arg {
    let name = parameter.name;
    Arg::new(Way::File.id(parameter))
        .long(format!("{name}-file"))
        .alias(format!("{name}_file"))
        .value_name("FILE")
        .value_parser(value_parser!(PathBuf))
        .help(format!(
            "Read the {name} from a file. `-` is standard input, the default when it is piped"
        ))
}

pub fn collect(matches: &ArgMatches, tool: &Tool) -> Result<Arguments, Failure> {
    let schema = tool.request_schema();
    let is_fragment = Parameter::all(&schema)
        .any(|parameter| parameter.name == "old_text" && inline(matches, &parameter).is_some());
    let mut arguments = Arguments::new();
    for parameter in Parameter::all(&schema) {
        let text = match source_file(matches, &parameter) {
            Some(file) => match input::read(file, parameter.name)? {
                // More often a command that printed nothing than a wish to erase a node.
                text if text.is_empty() => None,
                // The newline that ends a file or a heredoc is no part of a fragment.
                text if is_fragment => Some(without_final_newline(&text).to_owned()),
                text => Some(text),
            },
            None => inline(matches, &parameter).cloned(),
        };
        if let Some(text) = text {
            arguments.insert(parameter.name.to_owned(), parameter.parse(text)?);
        }
    }
    Ok(arguments)
}

fn inline<'m>(matches: &'m ArgMatches, parameter: &Parameter) -> Option<&'m String> {
    let by_flag = Way::Flag.get(matches, parameter);
    by_flag.or_else(|| Way::Position.get(matches, parameter))
}

/// The file that holds a parameter's value, unless the command line itself does.
fn source_file<'m>(matches: &'m ArgMatches, parameter: &Parameter) -> Option<&'m Path> {
    if !LONG_TEXTS.contains(&parameter.name) {
        return None;
    }
    if let Some(file) = Way::File.get::<PathBuf>(matches, parameter) {
        return Some(file);
    }
    let from_stdin = match inline(matches, parameter) {
        Some(text) => text == STDIN,
        None => !io::stdin().is_terminal(),
    };
    from_stdin.then_some(Path::new(STDIN))
}

fn without_final_newline(text: &str) -> &str {
    let shorter = text.strip_suffix("\r\n").or(text.strip_suffix('\n'));
    shorter.unwrap_or(text)
}

pub fn declare_custom(command: Command) -> Command {
    let name = Arg::new("tool")
        .value_name("NAME")
        .required(true)
        .help("Its name under [tools]");
    let values = Arg::new("values")
        .value_name("KEY=VALUE")
        .num_args(0..)
        .help("A value for each {placeholder}");
    command.args([name, values])
}

/// The full name of a custom tool, and its arguments.
pub fn custom(matches: &ArgMatches) -> Result<(String, Arguments), Failure> {
    let pair = |word: &String| {
        let pair = word
            .split_once('=')
            .map(|(key, value)| (key.to_owned(), value.into()));
        pair.ok_or_else(|| Failure::invalid(word, format!("`{word}` must be KEY=VALUE.")))
    };
    let arguments = matches
        .get_many("values")
        .into_iter()
        .flatten()
        .map(pair)
        .collect::<Result<_, _>>()?;
    let name = matches.get_one::<String>("tool").map_or("", String::as_str);
    Ok((format!("{}{name}", carve_tools::CUSTOM_PREFIX), arguments))
}
