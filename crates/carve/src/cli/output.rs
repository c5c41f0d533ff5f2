//! How a command ends: what it prints, where, and its exit status.

use std::io::{self, Write};
use std::process::ExitCode;

use carve_tools::{Code, Failure};
use clap::Command;

use crate::call::Format;

pub fn report(outcome: Result<String, Failure>, format: Format) -> ExitCode {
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

/// For a server. It fails in text even with `--json`, since standard output is for its protocol.
pub fn finish(outcome: Result<(), Failure>) -> ExitCode {
    outcome.map_or_else(|failure| fail(&failure), |()| ExitCode::SUCCESS)
}

fn fail(failure: &Failure) -> ExitCode {
    let _ = write_lines(io::stderr(), &failure.to_string());
    ExitCode::FAILURE
}

pub fn help(command: &mut Command) -> ExitCode {
    let _ = write_lines(io::stderr(), &command.render_help().to_string());
    ExitCode::FAILURE
}

pub fn write_lines(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes())?;
    if !text.is_empty() && !text.ends_with('\n') {
        stream.write_all(b"\n")?;
    }
    stream.flush()
}
