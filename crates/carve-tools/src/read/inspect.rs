//! `inspect`: the source of one node.

use carve_refactor::References;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::FOLDER;
use crate::failure::point;
use crate::page::{Page, Window};
use crate::reply::{Render, cut, line_range};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Inspect {
    node_id: String,
    #[serde(default)]
    include_references: bool,
    /// Who last changed it
    #[serde(default)]
    include_metadata: bool,
    #[serde(flatten)]
    page: Page,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Inspection {
    node_id: String,
    #[serde(rename = "type")]
    kind: &'static str,
    /// The first line is bare, and the others have the file's indentation. Lines end in `\n`.
    source: String,
    start_point: [usize; 2],
    end_point: [usize; 2],
    /// For `expected_hash`. A folder has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    hash: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    references: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    referenced_by: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<Metadata>,
    #[serde(skip)]
    lines: (usize, usize),
    #[serde(skip)]
    margin: String,
    #[serde(skip)]
    window: Window,
}

/// From the last entry in the file's sidecar that is about the node or anything in it.
#[derive(Serialize, JsonSchema)]
struct Metadata {
    prompt: Option<String>,
    model: Option<String>,
    notes: Option<String>,
    version: usize,
    created_at: String,
    updated_at: String,
}

impl From<carve_workspace::Metadata> for Metadata {
    fn from(
        carve_workspace::Metadata {
            authorship,
            version,
            created_at,
            updated_at,
        }: carve_workspace::Metadata,
    ) -> Self {
        let carve_workspace::Authorship {
            model,
            prompt,
            notes,
        } = authorship;
        Self {
            prompt,
            model,
            notes,
            version,
            created_at,
            updated_at,
        }
    }
}

impl Metadata {
    fn render(&self) -> String {
        let said = [
            ("model", &self.model),
            ("prompt", &self.prompt),
            ("notes", &self.notes),
        ];
        let said = said.into_iter().filter_map(|(label, value)| {
            Some(format!("{label}: {}\n", cut(value.as_ref()?, 1000, "")))
        });
        format!(
            "\nVersion {}, changed {}\n{}",
            self.version,
            self.updated_at,
            String::from_iter(said)
        )
    }
}

impl Request for Inspect {
    type Reply = Inspection;

    const NAME: &str = "inspect";
    const DESCRIPTION: &str = "Read the source of a node or file. limit and offset count lines.";
    const ROUTE: Route = Route::Post("/tree/inspect");
    const POSITIONAL: &[&str] = &["node_id"];

    fn run(self, context: &Context) -> Result<Inspection, Failure> {
        let view = context.view()?;
        let target = view.resolve(&self.node_id)?;
        let Some(located) = view.locate(&target)? else {
            return Ok(Inspection {
                node_id: target.id(),
                kind: FOLDER,
                ..Inspection::default()
            });
        };
        let node = located.node();
        view.show(&located);
        let (lines, window) = self.page.of(node.source().split_inclusive('\n').collect());
        let (mut references, mut referenced_by) = (None, None);
        if self.include_references {
            let found = References::of(&view, &located)?;
            references = Some(found.used()?.into_iter().map(|it| it.id).collect());
            referenced_by = Some(found.users()?.into_iter().map(|it| it.node.id).collect());
        }
        Ok(Inspection {
            node_id: node.id(),
            kind: node.kind(),
            source: lines.concat(),
            start_point: point(node.start()),
            end_point: point(node.end()),
            hash: Some(node.hash()),
            references,
            referenced_by,
            metadata: self
                .include_metadata
                .then(|| view.metadata(&located).into()),
            lines: node.lines(),
            margin: if window.offset == 0 {
                node.margin()
            } else {
                ""
            }
            .to_owned(),
            window,
        })
    }
}

impl Render for Inspection {
    fn render(&self) -> String {
        let Some(hash) = &self.hash else {
            return format!("{} is a folder. Use subtree to list it.", self.node_id);
        };
        let head = format!(
            "{} lines {} hash {hash}\n{}",
            self.node_id,
            line_range(self.lines),
            self.margin
        );
        let list = |title: &str, ids: &Option<Vec<String>>| {
            let ids = ids
                .as_ref()
                .map(|ids| cut(&ids.join("\n"), 3000, "Use find_references."));
            ids.map_or(String::new(), |ids| format!("\n{title}:\n{ids}\n"))
        };
        let foot = list("Uses", &self.references)
            + &list("Used by", &self.referenced_by)
            + &self
                .metadata
                .as_ref()
                .map_or(String::new(), Metadata::render);
        self.window.render(
            &head,
            self.source.lines().map(str::to_owned),
            "lines",
            &foot,
        )
    }
}
