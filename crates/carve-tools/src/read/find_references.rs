//! `find_references`: who uses a node, and what it uses.

use carve_refactor::Mention;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::page::{Page, Window};
use crate::reply::{Render, SkippedFile, cut};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Failure, Route};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct FindReferences {
    node_id: String,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct References {
    node_id: String,
    references: Vec<Reference>,
    referenced_by: Vec<User>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<SkippedFile>,
    #[serde(skip)]
    window: Window,
}

#[derive(Serialize, JsonSchema)]
struct Reference {
    node_id: String,
    #[serde(rename = "type")]
    kind: &'static str,
    signature: String,
}

#[derive(Serialize, JsonSchema)]
struct User {
    #[serde(flatten)]
    node: Reference,
    file: String,
    sites: Vec<Site>,
}

#[derive(Serialize, JsonSchema)]
struct Site {
    line: usize,
    text: String,
    certain: bool,
}

impl From<Mention> for Reference {
    fn from(
        Mention {
            id,
            kind,
            signature,
        }: Mention,
    ) -> Self {
        Self {
            node_id: id,
            kind,
            signature,
        }
    }
}

impl Request for FindReferences {
    type Reply = References;

    const NAME: &str = "find_references";
    const DESCRIPTION: &str = "List the code that uses a node, by scopes and imports, and the definitions that the node uses.";
    const ROUTE: Route = Route::Post("/tree/find_references");
    const POSITIONAL: &[&str] = &["node_id"];

    fn run(self, context: &Context) -> Result<References, Failure> {
        let view = context.view()?;
        let is_folder = || {
            Failure::invalid(
                "node_id",
                format!(
                    "{} is a folder. Give a file or a node in one.",
                    self.node_id
                ),
            )
        };
        let target = view
            .locate(&view.resolve(&self.node_id)?)?
            .ok_or_else(is_folder)?;
        let found = carve_refactor::References::of(&view, &target)?;
        let (users, window) = self.page.of(found.users()?);
        let site = |carve_refactor::Site {
                        line,
                        text,
                        certain,
                    }| Site {
            line,
            text,
            certain,
        };
        let user = |it: carve_refactor::User| User {
            node: it.node.into(),
            file: it.file.to_string(),
            sites: it.sites.into_iter().map(site).collect(),
        };
        Ok(References {
            node_id: target.node().id(),
            references: found.used()?.into_iter().map(Into::into).collect(),
            referenced_by: users.into_iter().map(user).collect(),
            skipped: SkippedFile::all(&view),
            window,
        })
    }
}

impl Render for References {
    fn render(&self) -> String {
        let head = match self.window.total {
            0 => format!("Nothing uses {}.\n", self.node_id),
            _ => format!("{} is used by (? is uncertain):\n", self.node_id),
        };
        let site = |it: &Site| {
            format!(
                "\n {}{} {}",
                it.line,
                if it.certain { "" } else { "?" },
                it.text
            )
        };
        let rows = self.referenced_by.iter().map(|user| {
            user.node.node_id.clone() + &String::from_iter(user.sites.iter().map(site))
        });
        let mut foot = SkippedFile::render(&self.skipped);
        if self.window.offset == 0 && !self.references.is_empty() {
            let used =
                Vec::from_iter(self.references.iter().map(|it| it.node_id.as_str())).join("\n");
            foot += &format!(
                "It uses:\n{}",
                cut(&used, 2000, "The JSON reply has them all.")
            );
        }
        self.window.render(&head, rows, "users", &foot)
    }
}
