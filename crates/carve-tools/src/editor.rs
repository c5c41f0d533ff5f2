//! The editor's tools.

use crate::{Tool, history, project, read, write};

/// In the order in which they are listed.
pub static TOOLS: &[Tool] = &[
    Tool::of::<read::Subtree>(),
    Tool::of::<read::Ancestors>(),
    Tool::of::<read::Inspect>(),
    Tool::of::<read::Search>(),
    Tool::of::<read::FindReferences>(),
    Tool::of::<read::ErrorLocate>(),
    Tool::of::<read::TsQuery>(),
    Tool::of::<write::Insert>(),
    Tool::of::<write::Update>(),
    Tool::of::<write::Delete>(),
    Tool::of::<write::Move>(),
    Tool::of::<write::Rename>(),
    Tool::of::<write::Rewrite>(),
    Tool::of::<write::Batch>(),
    Tool::of::<project::Import>(),
    Tool::of::<project::Serialize>(),
    Tool::of::<history::Undo>(),
    Tool::of::<history::Redo>(),
    Tool::of::<history::Checkpoint>(),
    Tool::of::<history::History>(),
    Tool::of::<read::Validate>(),
    Tool::of::<project::Status>(),
    Tool::of::<project::Guide>(),
];
