//! `validate`: whether a snippet parses as a whole file.

use carve_syntax::{Document, Language, Source};
use carve_workspace::Error;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::failure::SyntaxError;
use crate::reply::Render;
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Validate {
    snippet: String,
    /// By default, the language of most files in the workspace
    language: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Verdict {
    valid: bool,
    errors: Vec<SyntaxError>,
    /// Of its only top-level node, or else of the grammar's root.
    node_type: &'static str,
}

impl Request for Validate {
    type Reply = Verdict;

    const NAME: &str = "validate";
    const DESCRIPTION: &str = "Check the syntax of a snippet, as a whole file.";
    const ROUTE: Route = Route::Post("/tree/validate");
    const FOR_MODELS: bool = false;
    const POSITIONAL: &[&str] = &["snippet"];

    fn run(self, context: &Context) -> Result<Verdict, Failure> {
        let language = self.language.map_or_else(
            || usual_language(context),
            |name| Ok(context.workspace()?.language_named(&name)?),
        )?;
        let parsed = Document::parse_as(language, "", Source::new(&self.snippet));
        let document = parsed.map_err(|limit| Error::TooLarge {
            path: "The snippet".to_owned(),
            limit,
        })?;
        let errors: Vec<_> = document
            .syntax_errors()
            .into_iter()
            .map(Into::into)
            .collect();
        let node_type = match Vec::from_iter(document.root().children())[..] {
            [only] => only.kind(),
            _ => document.root().outer_kind(),
        };
        Ok(Verdict {
            valid: errors.is_empty(),
            errors,
            node_type,
        })
    }
}

fn usual_language(context: &Context) -> Result<&'static Language, Failure> {
    let view = context.view()?;
    let languages: Vec<_> = view
        .entries_of(&view.root())?
        .iter()
        .map(|entry| view.workspace.language_of(entry))
        .filter(|it| it.has_nodes())
        .collect();
    let files_of = |language: &&Language| languages.iter().filter(|it| *it == language).count();
    let usual = view
        .workspace
        .languages()
        .filter(|it| files_of(it) > 0)
        .min_by_key(|it| std::cmp::Reverse(files_of(it)));
    usual.ok_or_else(|| Failure::missing("language", Validate::NAME))
}

impl Render for Verdict {
    fn render(&self) -> String {
        match self.valid {
            true => format!("Valid: {}", self.node_type),
            false => self
                .errors
                .iter()
                .fold("Not valid.".to_owned(), |text, error| {
                    format!("{text}\n{error}")
                }),
        }
    }
}
