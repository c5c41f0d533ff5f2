//! `error_locate`: the nodes behind a stack trace.

use carve_refactor::{LocatedFrame, locate_frames, parse_frames};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::reply::Render;
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ErrorLocate {
    traceback: String,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Frames {
    frames: Vec<Frame>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Frame {
    /// As the trace spells it.
    file: String,
    line: usize,
    func: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file_node_id: Option<String>,
    /// The innermost named node on the line.
    node_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    node_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    signature: Option<String>,
}

impl From<LocatedFrame> for Frame {
    fn from(LocatedFrame { frame, place }: LocatedFrame) -> Self {
        let node = place
            .as_ref()
            .map(|place| place.node())
            .filter(|node| node.name().is_some());
        Self {
            file: frame.file,
            line: frame.line,
            func: frame.function,
            file_node_id: place.as_ref().map(|place| place.path.to_string()),
            node_id: node.map(|node| node.id()),
            node_type: node.map(|node| node.kind()),
            signature: node.map(|node| node.signature()),
        }
    }
}

impl Request for ErrorLocate {
    type Reply = Frames;

    const NAME: &str = "error_locate";
    const DESCRIPTION: &str =
        "Map the frames of a stack trace, or of compiler, linter or test output, to node IDs.";
    const ROUTE: Route = Route::Post("/tree/error_locate");
    const POSITIONAL: &[&str] = &["traceback"];

    fn run(self, context: &Context) -> Result<Frames, Failure> {
        let frames = parse_frames(&self.traceback);
        if frames.is_empty() {
            let advice = "Give lines like `File \"app.py\", line 3, in main`, `at main (app.js:3:1)` or `app.c:3:1: error`. For another format, inspect FILE:LINE.";
            return Err(Failure::invalid(
                "traceback",
                format!("No stack frames found. {advice}"),
            ));
        }
        Ok(Frames {
            frames: locate_frames(&context.view()?, frames)?
                .into_iter()
                .map(Into::into)
                .collect(),
        })
    }
}

impl Frame {
    pub fn is_in_project(&self) -> bool {
        self.file_node_id.is_some()
    }

    /// One line for each.
    pub fn render<'f>(frames: impl Iterator<Item = &'f Self>) -> String {
        let row = |frame: &Self| match (&frame.node_id, &frame.file_node_id) {
            (Some(node), _) => format!("{node} line {}\n", frame.line),
            (None, Some(file)) => format!("{file}:{}\n", frame.line),
            (None, None) => format!("({}:{} is not in the project)\n", frame.file, frame.line),
        };
        let mut rows: Vec<_> = frames.map(row).collect();
        // Endless recursion repeats one frame a thousand times.
        rows.dedup();
        rows.concat()
    }
}

impl Render for Frames {
    fn render(&self) -> String {
        Frame::render(self.frames.iter())
    }
}
