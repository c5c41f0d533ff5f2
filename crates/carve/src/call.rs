//! One call of a tool, from its arguments to the text that a front end sends.

use std::panic::{AssertUnwindSafe, catch_unwind};

use carve_tools::{Code, Failure, REQUEST_LIMIT, Reply, Task, Toolbox};
use serde_json::{Map, Value};

pub type Arguments = Map<String, Value>;

/// Which of its two renderings a reply or a failure gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

impl Format {
    pub fn reply(self, reply: &dyn Reply) -> String {
        match self {
            Self::Text => reply.text(),
            Self::Json => reply.json(),
        }
    }

    pub fn failure(self, failure: &Failure) -> String {
        match self {
            Self::Text => failure.to_string(),
            Self::Json => serde_json::json!(failure).to_string(),
        }
    }
}

pub struct Call {
    pub tool: String,
    pub arguments: Arguments,
    pub format: Format,
    pub task: Task,
}

/// A reply, ready to send.
pub struct Rendered {
    pub text: String,
    /// In base 64.
    pub png: Option<String>,
}

impl Call {
    /// Blocks until the reply is rendered. A panic fails this call alone.
    pub fn run(self, toolbox: &Toolbox) -> Result<Rendered, Failure> {
        let run = AssertUnwindSafe(|| {
            let call = match self.format {
                Format::Text => Toolbox::call_for_text,
                Format::Json => Toolbox::call,
            };
            let reply = call(toolbox, &self.tool, self.arguments.into(), &self.task)?;
            Ok(Rendered {
                text: self.format.reply(&*reply),
                png: reply.png().map(str::to_owned),
            })
        });
        catch_unwind(run).unwrap_or_else(|_| {
            let error = format!(
                "`{}` stopped on a bug in Carve, described on Carve's standard error. \
                 Check the files before trying again.",
                self.tool
            );
            Err(Failure::new(Code::Internal, error))
        })
    }
}

/// The refusal of an input that is over [`REQUEST_LIMIT`].
pub fn too_large(what: &str) -> Failure {
    let megabytes = REQUEST_LIMIT >> 20;
    let error = format!("{what} is over the limit of {megabytes} MB. Send it in smaller parts.");
    Failure::too_large(REQUEST_LIMIT as u64, error)
}
