//! A running `carve serve --http`.

use std::process::{Command, Stdio};

use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

use super::parse_json;
use super::process::{PATIENCE, Process};

pub struct Http {
    pub port: u16,
    pub process: Process,
    agent: Agent,
}

impl Http {
    pub fn start(command: &mut Command) -> Self {
        let command = command.stdin(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let stderr = child.stderr.take().unwrap();
        let process = Process::watch(child, stderr);
        let line = process.next_line().expect("the server ended in silence");
        let port = line
            .rsplit(':')
            .next()
            .and_then(|rest| rest.split('/').next()?.parse().ok());
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .timeout_global(Some(PATIENCE));
        Self {
            port: port.unwrap_or_else(|| panic!("the server did not start: {line}")),
            process,
            agent: config.build().into(),
        }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    pub fn get(&self, path: &str) -> Response {
        self.send("GET", path, &[], "")
    }

    pub fn post(&self, path: &str, body: Value) -> Response {
        let headers = [("Content-Type", "application/json")];
        self.send("POST", path, &headers, &body.to_string())
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Response {
        let mut request = Request::builder().method(method).uri(self.url(path));
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        let response = match method {
            "POST" => self.agent.run(request.body(body).unwrap()),
            _ => self.agent.run(request.body(()).unwrap()),
        };
        let (head, body) = response.unwrap().into_parts();
        Response {
            request: format!("{method} {path} {headers:?}"),
            status: head.status.as_u16(),
            headers: head.headers,
            body: std::io::read_to_string(body.into_reader()).unwrap(),
        }
    }
}

pub struct Response {
    request: String,
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Response {
    /// The reply to a request that must have succeeded.
    #[track_caller]
    pub fn json(self) -> Value {
        self.json_with_status(200)
    }

    /// The failure, which must have this status and code.
    #[track_caller]
    pub fn failure(self, status: u16, code: &str) -> Value {
        let failure = self.json_with_status(status);
        assert_eq!(failure["code"], code, "{}: {failure}", self.request);
        assert!(failure["error"].is_string(), "{failure}");
        failure
    }

    #[track_caller]
    fn json_with_status(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}: {}", self.request, self.body);
        assert_eq!(self.headers["content-type"], "application/json");
        parse_json(&self.body)
    }
}
