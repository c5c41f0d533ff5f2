//! `rewrite`: search, or search and replace, by pattern.

use carve_refactor::Search;
use carve_workspace::Workspace;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Asked, Common, Mutation, Single, apply_one};
use crate::page::{Page, Window};
use crate::reply::{Render, SkippedFile, cut};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Effect, Failure, Route};

/// `replaced` counts the places that were changed.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Rewrite {
    pattern: String,
    /// Without it, only searches
    replacement: Option<String>,
    language: Option<String>,
    scope: Option<String>,
    #[serde(flatten)]
    page: Page,
    #[serde(flatten)]
    common: Common,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Rewritten {
    Found(Matches),
    Changed(Mutation),
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Matches {
    matches: Vec<Match>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<SkippedFile>,
    #[serde(skip)]
    window: Window,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PatternMatch")]
struct Match {
    /// The innermost named node around it.
    node_id: String,
    file: String,
    line: usize,
    text: String,
}

impl Rewrite {
    fn search(&self, workspace: &Workspace) -> Result<Search, Failure> {
        Ok(Search {
            pattern: self.pattern.clone(),
            language: (self.language.as_deref())
                .map(|it| workspace.language_named(it))
                .transpose()?,
            scope: self.scope.clone(),
        })
    }
}

impl Request for Rewrite {
    type Reply = Rewritten;

    const NAME: &str = "rewrite";
    const DESCRIPTION: &str =
        "Find or replace code by ast-grep pattern: $A is one node, $$$ARGS any number.";
    const ROUTE: Route = Route::Post("/tree/rewrite");
    const EFFECT: Effect = Effect::MayDestroy;
    const POSITIONAL: &[&str] = &["pattern", "replacement"];

    fn run(self, context: &Context) -> Result<Rewritten, Failure> {
        if self.replacement.is_some() {
            return apply_one(context, self).map(Rewritten::Changed);
        }
        let view = context.view()?;
        let (matches, window) = self.page.of(self.search(view.workspace)?.run(&view)?);
        let matches = matches.into_iter().map(|it| Match {
            node_id: it.id,
            file: it.file.to_string(),
            line: it.line,
            text: it.text,
        });
        Ok(Rewritten::Found(Matches {
            matches: matches.collect(),
            skipped: SkippedFile::all(&view),
            window,
        }))
    }
}

impl Single for Rewrite {
    fn into_asked(self, workspace: &Workspace) -> Result<(Asked, Common), Failure> {
        let rewrite = carve_refactor::Rewrite {
            search: self.search(workspace)?,
            replacement: (self.replacement)
                .ok_or_else(|| Failure::missing("replacement", Self::NAME))?,
        };
        Ok((Asked::Rewrite(rewrite), self.common))
    }
}

impl Render for Rewritten {
    fn render(&self) -> String {
        let Matches {
            matches,
            skipped,
            window,
        } = match self {
            Self::Changed(mutation) => return mutation.render(),
            Self::Found(found) => found,
        };
        let rows = (matches.iter())
            .map(|it| format!("{} {} {}", it.node_id, it.line, cut(&it.text, 240, "")));
        window.render_matches(rows, skipped)
    }
}
