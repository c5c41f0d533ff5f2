//! `ancestors`: the way up from a node.

use carve_workspace::Target;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FILE, FOLDER};
use crate::reply::Render;
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Ancestors {
    node_id: String,
    levels: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Ancestor {
    node_id: String,
    #[serde(rename = "type")]
    kind: &'static str,
}

impl Request for Ancestors {
    type Reply = Vec<Ancestor>;

    const NAME: &str = "ancestors";
    const DESCRIPTION: &str = "List a node and what holds it, up to the root.";
    const ROUTE: Route = Route::Post("/tree/ancestors");
    const POSITIONAL: &[&str] = &["node_id"];

    fn run(self, context: &Context) -> Result<Vec<Ancestor>, Failure> {
        let view = context.view()?;
        let target = view.resolve(&self.node_id)?;
        let mut ancestors = match &target {
            Target::Node(located) => located
                .node()
                .ancestors()
                .map(|it| Ancestor {
                    node_id: it.id(),
                    kind: it.kind(),
                })
                .collect(),
            Target::File(_) => vec![Ancestor {
                node_id: target.id(),
                kind: FILE,
            }],
            Target::Folder(_) => vec![Ancestor {
                node_id: target.id(),
                kind: FOLDER,
            }],
        };
        let folders = target
            .path()
            .folders()
            .filter(|_| view.workspace.only_file().is_none());
        ancestors.extend(folders.map(|folder| Ancestor {
            node_id: folder.to_string(),
            kind: FOLDER,
        }));
        ancestors.truncate(
            self.levels
                .filter(|&levels| levels > 0)
                .unwrap_or(usize::MAX),
        );
        Ok(ancestors)
    }
}

impl Render for Vec<Ancestor> {
    fn render(&self) -> String {
        self.iter()
            .map(|Ancestor { node_id, kind }| format!("{node_id} ({kind})\n"))
            .collect()
    }
}
