//! A command that runs to its end.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

use serde_json::Value;

use super::parse_json;

#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let mut stdin = child.stdin.take().unwrap();
        let output = thread::scope(|scope| {
            // The command may well end without reading it all.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Standard output, of a command that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// The reply to a command with `--json`, which must have succeeded.
    #[track_caller]
    pub fn json(self) -> Value {
        parse_json(&self.ok())
    }

    /// Standard error, of a command that must have failed.
    #[track_caller]
    pub fn error(self) -> String {
        assert_eq!((self.code, &*self.stdout), (Some(1), ""), "{self:?}");
        self.stderr
    }

    /// The failure of a command with `--json`, which must have this code.
    #[track_caller]
    pub fn failure(self, code: &str) -> Value {
        assert_eq!(self.code, Some(1), "{self:?}");
        let failure = parse_json(&self.stdout);
        assert_eq!(failure["code"], code, "{failure}");
        failure
    }
}
