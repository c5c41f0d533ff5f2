//! JSON over HTTP on loopback, with the connection kept open between calls.

use std::io::{self, BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{mem, thread};

use serde_json::Value;
use ureq::Agent;

use super::{Client, Launcher};
use crate::Result;
use crate::measure::{Answer, ensure};
use crate::process::Server;

pub struct Http {
    agent: Agent,
    url: String,
    startup: Duration,
    _server: Server,
    launcher: Launcher,
}

impl Http {
    pub(super) fn start(launcher: Launcher) -> Result<Self> {
        let config = Agent::config_builder().http_status_as_error(false);
        let agent = config.proxy(None).build().into();
        let mut command = launcher.command("serve");
        command.args(["--http", "--host", "127.0.0.1", "--port", "0"]);
        command.stdin(Stdio::null()).stderr(Stdio::piped());
        let start = Instant::now();
        let mut server = Server(command.spawn()?);
        let mut errors = BufReader::new(server.0.stderr.take().expect("it is piped"));
        let mut line = String::new();
        errors.read_line(&mut line)?;
        let startup = start.elapsed();
        // Whatever else it says, such as a panic, must be seen.
        thread::spawn(move || io::copy(&mut errors, &mut io::stderr()));
        let url = line.split_whitespace().find(|it| it.starts_with("http://"));
        let url = url.ok_or(format!("the server did not start: {line}"))?;
        Ok(Self {
            agent,
            url: url.to_owned(),
            startup,
            _server: server,
            launcher,
        })
    }
}

impl Client for Http {
    fn call(&mut self, tool: &str, arguments: Value) -> Result<Answer> {
        let route = match tool.split_once('_') {
            Some((group @ ("desktop" | "project"), name)) => format!("{group}/{name}"),
            _ if tool == "status" => "project/status".into(),
            _ if tool == "guide" => tool.into(),
            _ => format!("tree/{tool}"),
        };
        let (url, body) = (format!("{}/{route}", self.url), arguments.to_string());
        let token = format!("Bearer {}", self.launcher.token);
        let answer = Answer::timed(format!("{url} {body:.200}"), || {
            let response = match tool {
                "status" | "guide" | "history" => {
                    self.agent.get(&url).header("Authorization", &token).call()
                }
                _ => (self.agent.post(&url).header("Authorization", &token))
                    .content_type("application/json")
                    .send(&body),
            };
            let (head, body) = response?.into_parts();
            let text = io::read_to_string(body.into_reader())?;
            ensure(head.status.is_success(), &text)?;
            Ok(text)
        })?;
        Ok(answer.after(mem::take(&mut self.startup)))
    }
}
