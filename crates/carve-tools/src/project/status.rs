//! `status`: what is being served.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::reply::{Render, SkippedFile, count};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Status {}

#[derive(Serialize, JsonSchema)]
pub(crate) struct State {
    loaded: bool,
    #[serde(flatten)]
    workspace: Option<Loaded>,
}

#[derive(Serialize, JsonSchema)]
struct Loaded {
    root_id: String,
    /// Folders, files, and the nodes of their outlines.
    node_count: usize,
    #[serde(flatten)]
    served: Served,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<SkippedFile>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Served {
    Folder {
        project_path: String,
        file_count: usize,
    },
    File {
        file_path: String,
        language: &'static str,
    },
}

impl Request for Status {
    type Reply = State;

    const NAME: &str = "status";
    const DESCRIPTION: &str = "Say what is served, and count its nodes. This parses every file.";
    const ROUTE: Route = Route::Get("/project/status");
    const FOR_MODELS: bool = false;
    const POSITIONAL: &[&str] = &[];

    fn run(self, context: &Context) -> Result<State, Failure> {
        if context.workspace().is_err() {
            return Ok(State {
                loaded: false,
                workspace: None,
            });
        }
        let view = context.view()?;
        let (root, folder) = (view.root(), view.workspace.folder());
        let entries = view.entries_of(&root)?;
        let code = entries
            .iter()
            .filter(|entry| view.workspace.language_of(entry).has_nodes());
        let inside: usize = view
            .scan(
                code,
                |_, _| true,
                |_, document| document.root().descendants().count(),
            )?
            .into_iter()
            .sum();
        let (served, root_folders) = match view.locate(&root)? {
            Some(file) => (
                Served::File {
                    file_path: folder.join(file.path.as_str()).display().to_string(),
                    language: file.document.language().name(),
                },
                0,
            ),
            None => (
                Served::Folder {
                    project_path: folder.display().to_string(),
                    file_count: super::file_count(&entries),
                },
                1,
            ),
        };
        let loaded = Loaded {
            root_id: root.id(),
            node_count: root_folders + entries.len() + inside,
            served,
            skipped: SkippedFile::all(&view),
        };
        Ok(State {
            loaded: true,
            workspace: Some(loaded),
        })
    }
}

impl Render for State {
    fn render(&self) -> String {
        let Some(Loaded {
            node_count,
            served,
            skipped,
            ..
        }) = &self.workspace
        else {
            return "No workspace loaded. Start Carve with --path and a folder that exists."
                .to_owned();
        };
        let what = match served {
            Served::Folder {
                project_path,
                file_count,
            } => format!("{project_path}: {}", count(*file_count, "file")),
            Served::File {
                file_path,
                language,
            } => format!("{file_path}: {language}"),
        };
        format!(
            "{what}, {}\n{}",
            count(*node_count, "node"),
            SkippedFile::render(skipped)
        )
    }
}
