//! From the requests of one call to one change, with what the caller should know about it.

use carve_workspace::{Error, Fault, Located, Operation, Plan, Result, Retouch, Target, View};

use crate::references::{self, Hit, References};
use crate::relocate;
use crate::rename::Rename;
use crate::rewrite::Rewrite;

/// How many places a warning names.
const LISTED: usize = 6;

#[derive(Debug, Clone)]
pub enum Request {
    Edit(Operation),
    Rename(Rename),
    Rewrite(Rewrite),
}

pub struct Planned {
    pub plan: Plan,
    /// For each request.
    pub remarks: Vec<Remarks>,
}

#[derive(Debug, Default)]
pub struct Remarks {
    pub warnings: Vec<String>,
    /// How many places a rename or a rewrite changes.
    pub replaced: Option<usize>,
}

/// What one request comes to.
pub(crate) struct Draft {
    pub operation: Operation,
    pub retouches: Vec<Retouch>,
    pub remarks: Remarks,
}

impl Draft {
    pub fn of(operation: Operation) -> Self {
        Self {
            operation,
            retouches: Vec::new(),
            remarks: Remarks::default(),
        }
    }
}

/// All IDs refer to the state before any of the requests.
pub fn plan(view: &View, requests: &[Request]) -> Result<Planned, Vec<Fault>> {
    let (mut drafts, mut faults) = (Vec::new(), Vec::new());
    for (operation, request) in requests.iter().enumerate() {
        match draft(view, request, &requests[..operation]) {
            Ok(draft) => drafts.push(draft),
            Err(error) => faults.push(Fault { operation, error }),
        }
    }
    if !faults.is_empty() {
        return Err(faults);
    }
    relocate::follow_moves(view, &mut drafts).map_err(|fault| vec![fault])?;
    let (mut operations, mut retouches, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
    for draft in drafts {
        operations.push(draft.operation);
        retouches.extend(draft.retouches);
        remarks.push(draft.remarks);
    }
    let plan = view.plan(&operations, &retouches)?;
    warn_of_remaining_uses(view, &operations, &mut remarks);
    if let Some(last) = remarks.last_mut() {
        let skipped = view.skipped().into_iter();
        let skipped = skipped.map(|it| format!("{} ({})", it.path, it.reason));
        last.warnings
            .extend(listed("Not searched", skipped.collect()));
    }
    Ok(Planned { plan, remarks })
}

fn draft(view: &View, request: &Request, earlier: &[Request]) -> Result<Draft> {
    match request {
        Request::Edit(operation) => Ok(Draft::of(operation.clone())),
        Request::Rewrite(rewrite) => rewrite.draft(view, earlier.len()),
        Request::Rename(rename) => {
            // Each is checked against the old state, where the two could not yet collide.
            let is_rival = |it: &Request| matches!(it, Request::Rename(other) if other.new_name == rename.new_name);
            if earlier.iter().any(is_rival) {
                let message = format!(
                    "Two renames give the name {}. Send them in separate calls.",
                    rename.new_name
                );
                return Err(Error::invalid("new_name", message));
            }
            rename.draft(view, earlier.len())
        }
    }
}

/// Tells each deletion of a definition or a file what still uses it afterwards.
fn warn_of_remaining_uses(view: &View, operations: &[Operation], remarks: &mut [Remarks]) {
    if !(operations.iter()).any(|it| matches!(it, Operation::Delete { .. })) {
        return;
    }
    let replaced = |operation: &Operation| match operation {
        Operation::Delete { id, .. }
        | Operation::Update {
            id, old_text: None, ..
        } => view.resolve(id).ok(),
        _ => None,
    };
    let gone: Vec<_> = operations.iter().map(replaced).collect();
    let remains = |hit: &Hit| {
        !gone.iter().flatten().any(|target| match target {
            Target::Node(at) => {
                at.path == hit.file.path && at.node().range().contains(&hit.range.start)
            }
            other => other.path().holds(&hit.file.path),
        })
    };
    for ((operation, target), Remarks { warnings, .. }) in operations.iter().zip(&gone).zip(remarks)
    {
        let deleted = target
            .as_ref()
            .filter(|_| matches!(operation, Operation::Delete { .. }));
        let deleted = deleted.and_then(|it| view.locate(it).ok()?).filter(is_code);
        let mut hits = (deleted.and_then(|it| References::of(view, &it).ok()?.hits().ok()))
            .unwrap_or_default();
        hits.retain(remains);
        warnings.extend(listed("Still used by", references::summary(hits)));
    }
}

/// Whether other code can name it, unlike a key, a heading or a data file.
pub(crate) fn is_code(at: &Located) -> bool {
    match at.node().parent() {
        Some(_) => at.node().name_range().is_some(),
        None => crate::rules::of(at.document.language()).is_some(),
    }
}

/// One warning about the first few of `items`, if there are any.
pub(crate) fn listed(title: &str, mut items: Vec<String>) -> Option<String> {
    if items.len() > LISTED {
        let more = items.len() - LISTED + 1;
        items.truncate(LISTED - 1);
        items.push(format!("and {more} more"));
    }
    (!items.is_empty()).then(|| format!("{title}: {}", items.join("; ")))
}
