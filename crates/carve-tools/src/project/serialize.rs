//! `project_serialize`: exporting a copy. Edits are on disk already, so nothing is rewritten.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::reply::{Render, SkippedFile, count};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Effect, Failure, Route};

/// It lists the text files, and never overwrites other content. A server exports only inside its
/// workspace, and without the settings.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Serialize {
    output_path: Option<String>,
    #[serde(default)]
    dry_run: bool,
}

#[derive(serde::Serialize, JsonSchema)]
pub(crate) struct Serialized {
    success: bool,
    #[serde(flatten)]
    contents: Contents,
    /// Absolute.
    #[serde(skip_serializing_if = "Option::is_none")]
    output_path: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<SkippedFile>,
}

/// Lengths count characters.
#[derive(serde::Serialize, JsonSchema)]
#[serde(untagged)]
enum Contents {
    Folder {
        files: BTreeMap<String, usize>,
        file_count: usize,
    },
    File {
        source: String,
        length: usize,
    },
}

impl Request for Serialize {
    type Reply = Serialized;

    const NAME: &str = "project_serialize";
    const DESCRIPTION: &str = "Copy the workspace to output_path. Never needed to save edits.";
    const ROUTE: Route = Route::Post("/project/serialize");
    const EFFECT: Effect = Effect::MayAdd;
    const POSITIONAL: &[&str] = &["output_path"];

    fn run(self, context: &Context) -> Result<Serialized, Failure> {
        let view = context.view()?;
        let entries = view.entries_of(&view.root())?;
        let contents = match view.locate(&view.root())? {
            Some(file) => Contents::File {
                source: file.document.text().to_owned(),
                length: file.document.text().chars().count(),
            },
            None => {
                let lengths = view.read_each(&entries, |path, source| {
                    Some((path.to_string(), source.text().chars().count()))
                })?;
                Contents::Folder {
                    file_count: lengths.len(),
                    files: lengths.into_iter().collect(),
                }
            }
        };
        let export = |output: String| {
            Ok::<_, Failure>(context.writer()?.export(
                &entries,
                &output,
                context.exports_anywhere(),
            )?)
        };
        let output_path = self
            .output_path
            .filter(|_| !self.dry_run)
            .map(export)
            .transpose()?;
        Ok(Serialized {
            success: true,
            contents,
            output_path: output_path.map(|it| it.display().to_string()),
            skipped: SkippedFile::all(&view),
        })
    }
}

impl Render for Serialized {
    fn render(&self) -> String {
        let files = match self.contents {
            Contents::Folder { file_count, .. } => count(file_count, "text file"),
            Contents::File { .. } => count(1, "file"),
        };
        let done = match &self.output_path {
            Some(path) => format!("Copied the workspace, with {files}, to {path}\n"),
            None => format!("Every edit is on disk already. The workspace has {files}.\n"),
        };
        done + &SkippedFile::render(&self.skipped)
    }
}
