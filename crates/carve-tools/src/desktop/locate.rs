//! `desktop_locate`: from an element on screen to the code that makes it.

use carve_refactor::{Control, Maker};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::reply::Render;
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Locate {
    window: String,
    element: String,
}

/// Best first.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DesktopLocateReply")]
pub(super) struct Located {
    candidates: Vec<Candidate>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DesktopCandidate")]
struct Candidate {
    node_id: String,
    line: usize,
    why: String,
    /// The text of that line.
    text: String,
}

impl Request for Locate {
    type Reply = Located;

    const NAME: &str = "desktop_locate";
    const DESCRIPTION: &str = "Find the code that makes an element, best first.";
    const ROUTE: Route = Route::Post("/desktop/locate");
    const POSITIONAL: &[&str] = &["window", "element"];

    fn run(self, context: &Context) -> Result<Located, Failure> {
        let it = context
            .session()?
            .desktop
            .identify(self.window.parse()?, &self.element)?;
        let control = Control {
            role: it.role.as_str(),
            identifier: &it.identifier,
            name: &it.name,
            description: &it.description,
            before: &it.before,
            after: &it.after,
            above: &it.above,
        };
        let candidate = |Maker {
                             node_id,
                             line,
                             why,
                             text,
                             ..
                         }| Candidate {
            node_id,
            line,
            why,
            text,
        };
        let makers = control.makers(&context.view()?)?;
        Ok(Located {
            candidates: makers.into_iter().map(candidate).collect(),
        })
    }
}

impl Render for Located {
    fn render(&self) -> String {
        if self.candidates.is_empty() {
            return "Nothing in the project spells its name. It may come from a library or from data, so try an element beside it.".to_owned();
        }
        let row =
            |Candidate {
                 node_id,
                 line,
                 why,
                 text,
             }: &Candidate| format!("{node_id} line {line}: {why}\n  {text}\n");
        self.candidates.iter().map(row).collect()
    }
}
