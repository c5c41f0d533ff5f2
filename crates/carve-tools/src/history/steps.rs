//! `undo`, `redo` and `checkpoint`.

use carve_workspace::Replay;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::echo::echo;
use crate::reply::{Render, cut};
use crate::tool::Request;
use crate::toolbox::Context;
use crate::write::DIFF_LIMIT;
use crate::{Effect, Failure, Route};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Undo {
    /// A checkpoint's name
    to: Option<String>,
    /// Keep the last change and drop it from the history
    #[serde(default)]
    skip: bool,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Redo {
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Replayed {
    success: bool,
    description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    undone_count: Option<usize>,
    diff: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    dry_run: bool,
}

impl Replayed {
    fn new(
        Replay { descriptions, diff }: Replay,
        undone_count: Option<usize>,
        dry_run: bool,
    ) -> Self {
        let description = cut(&descriptions.join("\n"), 2000, "");
        Self {
            success: true,
            description,
            undone_count,
            diff: cut(&diff, DIFF_LIMIT, ""),
            dry_run,
        }
    }
}

impl Render for Replayed {
    fn render(&self) -> String {
        let verb = if self.undone_count.is_some() {
            "Undid"
        } else {
            "Redid"
        };
        match self {
            Self {
                undone_count: Some(0),
                description,
                ..
            } => format!("No file was changed. {description}"),
            Self { dry_run: true, .. } => format!(
                "Dry run: nothing was written.\n{verb} {}\n{}",
                self.description, self.diff
            ),
            _ => format!("{verb} {}\n{}", self.description, echo(&self.diff)),
        }
    }
}

impl Request for Undo {
    type Reply = Replayed;

    const NAME: &str = "undo";
    const DESCRIPTION: &str =
        "Undo the last change, or all since a checkpoint. Later outside edits are kept.";
    const ROUTE: Route = Route::Post("/tree/undo");
    const EFFECT: Effect = Effect::Destroys;
    const POSITIONAL: &[&str] = &["to"];

    fn run(self, context: &Context) -> Result<Replayed, Failure> {
        if self.skip && self.to.is_some() {
            return Err(Failure::invalid(
                "skip",
                "skip takes one change at a time. Leave out to.",
            ));
        } else if self.skip {
            let descriptions = vec![format!("Skipped {}", context.writer()?.skip(self.dry_run)?)];
            return Ok(Replayed::new(
                Replay {
                    descriptions,
                    diff: String::new(),
                },
                Some(0),
                self.dry_run,
            ));
        }
        let replay = context
            .writer()?
            .undo(self.to.as_deref(), self.dry_run, DIFF_LIMIT)?;
        let count = replay.descriptions.len();
        Ok(Replayed::new(replay, Some(count), self.dry_run))
    }
}

impl Request for Redo {
    type Reply = Replayed;

    const NAME: &str = "redo";
    const DESCRIPTION: &str = "Redo the last change undone.";
    const ROUTE: Route = Route::Post("/tree/redo");
    const EFFECT: Effect = Effect::Destroys;
    const POSITIONAL: &[&str] = &[];

    fn run(self, context: &Context) -> Result<Replayed, Failure> {
        Ok(Replayed::new(
            context.writer()?.redo(self.dry_run, DIFF_LIMIT)?,
            None,
            self.dry_run,
        ))
    }
}

/// A name that is in use moves.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Checkpoint {
    name: String,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Marked {
    success: bool,
    name: String,
    /// Its index in the undo stack.
    position: usize,
}

impl Request for Checkpoint {
    type Reply = Marked;

    const NAME: &str = "checkpoint";
    const DESCRIPTION: &str = "Name the present state, to undo to later.";
    const ROUTE: Route = Route::Post("/tree/checkpoint");
    const EFFECT: Effect = Effect::MayAdd;
    const POSITIONAL: &[&str] = &["name"];

    fn run(self, context: &Context) -> Result<Marked, Failure> {
        if !(1..=200).contains(&self.name.len()) {
            return Err(Failure::invalid(
                "name",
                "A checkpoint's name has 1 to 200 bytes.",
            ));
        }
        Ok(Marked {
            success: true,
            position: context.writer()?.checkpoint(&self.name)?,
            name: self.name,
        })
    }
}

impl Render for Marked {
    fn render(&self) -> String {
        format!("Checkpoint {}", self.name)
    }
}
