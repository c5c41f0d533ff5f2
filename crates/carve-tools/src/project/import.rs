//! `project_import`: bringing in what is ignored.

use carve_workspace::Target;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::reply::{Render, count};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

/// It lasts until the server stops, so on the command line pass `--import` instead.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Import {
    path: String,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Imported {
    success: bool,
    node_id: String,
    file_count: usize,
}

impl Request for Import {
    type Reply = Imported;

    const NAME: &str = "project_import";
    const DESCRIPTION: &str =
        "Bring in a file or folder of the workspace that is ignored. The rest needs no import.";
    const ROUTE: Route = Route::Post("/project/import");
    const POSITIONAL: &[&str] = &["path"];

    fn run(self, context: &Context) -> Result<Imported, Failure> {
        let view = context.view()?;
        let path = view.workspace.import(&self.path)?;
        let is_folder = view.workspace.folder().join(path.as_str()).is_dir();
        let target = if is_folder {
            Target::Folder(path)
        } else {
            Target::File(path)
        };
        Ok(Imported {
            success: true,
            node_id: target.id(),
            file_count: super::file_count(&view.entries_of(&target)?),
        })
    }
}

impl Render for Imported {
    fn render(&self) -> String {
        format!(
            "Imported {}: {}",
            self.node_id,
            count(self.file_count, "file")
        )
    }
}
