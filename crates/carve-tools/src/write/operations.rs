//! `insert`, `update`, `delete` and `move`.

use carve_workspace::{Operation, Position, Workspace};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Asked, Common, Mutation, Single, apply_one};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::{Effect, Failure, Route};

fn position(given: Option<String>) -> Result<Position, Failure> {
    Ok(given.map_or(Ok(Position::End), |it| it.parse())?)
}

/// A new file is checked as `language`, or else by its name.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Insert {
    parent_id: String,
    snippet: Option<String>,
    /// start, end (default), before:ID or after:ID
    position: Option<String>,
    /// Creates this file in the parent folder, or a folder if it ends in /
    file_name: Option<String>,
    language: Option<String>,
    #[serde(flatten)]
    common: Common,
}

impl Request for Insert {
    type Reply = Mutation;

    const NAME: &str = "insert";
    const DESCRIPTION: &str = "Add code, a key or an item to a file or node, or create a file.";
    const ROUTE: Route = Route::Post("/tree/insert");
    const EFFECT: Effect = Effect::Adds;
    const POSITIONAL: &[&str] = &["parent_id", "snippet"];

    fn run(self, context: &Context) -> Result<Mutation, Failure> {
        apply_one(context, self)
    }
}

impl Single for Insert {
    fn into_asked(self, workspace: &Workspace) -> Result<(Asked, Common), Failure> {
        let Self {
            parent_id,
            snippet,
            file_name,
            ..
        } = self;
        let language = self
            .language
            .map(|name| workspace.language_named(&name))
            .transpose()?;
        let operation = match (file_name, snippet) {
            (Some(name), content) => Operation::Create {
                folder: parent_id,
                name,
                content: content.unwrap_or_default(),
                language,
            },
            (None, Some(snippet)) => Operation::Insert {
                parent: parent_id,
                position: position(self.position)?,
                snippet,
            },
            (None, None) => return Err(Failure::missing("snippet", Self::NAME)),
        };
        Ok((Asked::Edit(operation), self.common))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Update {
    node_id: String,
    snippet: String,
    /// Replace only this fragment. It must match once, indentation aside
    old_text: Option<String>,
    /// From inspect
    expected_hash: Option<String>,
    #[serde(flatten)]
    common: Common,
}

impl Request for Update {
    type Reply = Mutation;

    const NAME: &str = "update";
    const DESCRIPTION: &str = "Replace a node or file with snippet, or only its old_text. For a key, give key and value. \
        Decorators, export and the comment above stay unless snippet has its own.";
    const ROUTE: Route = Route::Post("/tree/update");
    const EFFECT: Effect = Effect::Destroys;
    const POSITIONAL: &[&str] = &["node_id", "snippet"];

    fn run(self, context: &Context) -> Result<Mutation, Failure> {
        apply_one(context, self)
    }
}

impl Single for Update {
    fn into_asked(self, _: &Workspace) -> Result<(Asked, Common), Failure> {
        let Self {
            node_id: id,
            snippet,
            old_text,
            expected_hash,
            common,
        } = self;
        Ok((
            Asked::Edit(Operation::Update {
                id,
                snippet,
                old_text,
                expected_hash,
            }),
            common,
        ))
    }
}

/// The reply warns of the uses that remain.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Delete {
    node_id: String,
    expected_hash: Option<String>,
    #[serde(flatten)]
    common: Common,
}

impl Request for Delete {
    type Reply = Mutation;

    const NAME: &str = "delete";
    const DESCRIPTION: &str = "Delete a node with its comment, or a file or folder.";
    const ROUTE: Route = Route::Post("/tree/delete");
    const EFFECT: Effect = Effect::Destroys;
    const POSITIONAL: &[&str] = &["node_id"];

    fn run(self, context: &Context) -> Result<Mutation, Failure> {
        apply_one(context, self)
    }
}

impl Single for Delete {
    fn into_asked(self, _: &Workspace) -> Result<(Asked, Common), Failure> {
        Ok((
            Asked::Edit(Operation::Delete {
                id: self.node_id,
                expected_hash: self.expected_hash,
            }),
            self.common,
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Move {
    node_id: String,
    dest_parent_id: String,
    /// As for insert
    position: Option<String>,
    /// A new name for a file or folder
    file_name: Option<String>,
    expected_hash: Option<String>,
    #[serde(flatten)]
    common: Common,
}

impl Request for Move {
    type Reply = Mutation;

    const NAME: &str = "move";
    const DESCRIPTION: &str =
        "Move a node with its comment, or a file or folder. Updates Python, JS and TS imports.";
    const ROUTE: Route = Route::Post("/tree/move");
    const EFFECT: Effect = Effect::Destroys;
    const POSITIONAL: &[&str] = &["node_id", "dest_parent_id"];

    fn run(self, context: &Context) -> Result<Mutation, Failure> {
        apply_one(context, self)
    }
}

impl Single for Move {
    fn into_asked(self, _: &Workspace) -> Result<(Asked, Common), Failure> {
        let Self {
            node_id: id,
            dest_parent_id: parent,
            file_name,
            expected_hash,
            common,
            ..
        } = self;
        let (position, name) = (position(self.position)?, file_name);
        Ok((
            Asked::Edit(Operation::Move {
                id,
                parent,
                position,
                name,
                expected_hash,
            }),
            common,
        ))
    }
}
