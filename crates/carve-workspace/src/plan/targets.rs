//! The nodes and places that an operation names, and whether it may touch them.

use carve_syntax::{LookupError, Side};

use super::Planner;
use crate::error::{Error, Result};
use crate::lookup::{Located, Target};
use crate::operation::Position;

impl Planner<'_, '_> {
    /// `is_whole` says that all of it is to be replaced, deleted or moved.
    pub(super) fn target(
        &mut self,
        id: &str,
        expected_hash: Option<&str>,
        is_whole: bool,
    ) -> Result<Target> {
        let target = self.view.resolve(id)?;
        if is_whole && self.view.is_between_nodes(id, &target) {
            let advice = format!(
                "To change all of {}, use that ID. To change a comment, use old_text.",
                target.id()
            );
            return Err(Error::invalid(
                "node_id",
                format!("{id} is a blank or comment line. {advice}"),
            ));
        }
        self.results[self.operation].subject = target.id();
        let Some(expected) = expected_hash else {
            return self.view.refuse_unseen_change(&target).map(|()| target);
        };
        match self.view.locate(&target)? {
            Some(now) if now.node().hash() == expected => Ok(target),
            Some(now) => Err(self.view.conflict(&now)),
            None => Err(Error::invalid(
                "expected_hash",
                "A folder has no hash. Leave expected_hash out.",
            )),
        }
    }

    pub(super) fn place(&self, parent: &str, position: &Position) -> Result<(Side, Located)> {
        let parent = self.view.resolve(parent)?;
        let inside = self.view.locate(&parent)?;
        let needs_name = || {
            Error::invalid(
                "file_name",
                format!(
                    "file_name is required, because {} is a folder. To add code, give a file or a node in one as the parent.",
                    parent.id()
                ),
            )
        };
        let (side, sibling) = match position {
            Position::Start => return Ok((Side::Start, inside.ok_or_else(needs_name)?)),
            Position::End => return Ok((Side::End, inside.ok_or_else(needs_name)?)),
            Position::Before(sibling) => (Side::Before, sibling),
            Position::After(sibling) => (Side::After, sibling),
        };
        let relative = match inside
            .as_ref()
            .map(|parent| parent.node().find(sibling).map(|node| parent.with(node)))
        {
            Some(Ok(found)) => return Ok((side, found)),
            relative => relative.and_then(Result::err).map(|cause| Error::Lookup {
                id: sibling.clone(),
                cause,
            }),
        };
        let holds = |found: &Located| match &inside {
            Some(parent) => parent.node().contains(found.node()) && parent.node() != found.node(),
            None => parent.path().holds(&found.path),
        };
        match relative {
            Some(
                error @ Error::Lookup {
                    cause: LookupError::Ambiguous(_),
                    ..
                },
            ) => Err(error),
            Some(error) if !sibling.contains(':') => Err(error),
            _ => match self.view.resolve(sibling)? {
                Target::Node(found) if holds(&found) => Ok((side, found)),
                other => Err(Error::invalid(
                    "position",
                    format!(
                        "{} is not inside {}. Give its own parent, or one of this parent's children.",
                        other.id(),
                        parent.id()
                    ),
                )),
            },
        }
    }
}
