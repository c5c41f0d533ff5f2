//! `guide`: how to use the tools.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::reply::Render;
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, GUIDE, Route};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Guide {}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Markdown {
    content: &'static str,
}

impl Request for Guide {
    type Reply = Markdown;

    const NAME: &str = "guide";
    const DESCRIPTION: &str = "Show the usage guide.";
    const ROUTE: Route = Route::Get("/guide");
    const FOR_MODELS: bool = false;
    const POSITIONAL: &[&str] = &[];

    fn run(self, _: &Context) -> Result<Markdown, Failure> {
        Ok(Markdown { content: GUIDE })
    }
}

impl Render for Markdown {
    fn render(&self) -> String {
        self.content.to_owned()
    }
}
