//! The inserts and deletes that can be planned together, against one state of a document.

use std::collections::{BTreeMap, HashMap};

use super::fit::Origin;
use super::insert::Insertion;
use super::plan::Plan;
use super::spacing::Sort;
use super::verify::Landed;
use super::{EditError, Place, Side, delete, insert};
use crate::document::Document;
use crate::language::Separator;
use crate::node::Node;
use crate::splice::{Bias, Mapping, Splice};

/// An insert or a delete that is still to be planned.
pub(super) struct Step {
    pub edit: usize,
    anchor: Anchor,
    insert: Option<(Side, String, Origin)>,
    /// The insert that took its gap, and that it must come after.
    follows: Option<usize>,
}

impl Step {
    pub fn insert(edit: usize, place: Place, snippet: String, origin: Origin) -> Self {
        Self {
            insert: Some((place.side, snippet, origin)),
            ..Self::delete(edit, place.node)
        }
    }

    pub fn delete(edit: usize, node: Node) -> Self {
        Self {
            edit,
            anchor: Anchor::of(node),
            insert: None,
            follows: None,
        }
    }

    pub fn is_delete(&self) -> bool {
        self.insert.is_none()
    }

    /// Refuses a delete whose node took in what an earlier round wrote, as a Markdown list does.
    pub fn check_spares(&self, landed: &[Landed], document: &Document) -> Result<(), EditError> {
        let doomed = self.anchor.find(document).filter(|_| self.is_delete());
        match doomed.filter(|node| landed.iter().any(|it| it.starts_in(node.range()))) {
            Some(node) => Err(EditError::merges(node.source())),
            None => Ok(()),
        }
    }

    /// Moves it past a round in which the edits `fresh` landed, giving `next`.
    pub fn follow(&mut self, mapping: &Mapping, fresh: &[Landed], next: &Document) {
        let [right, left] = self.anchor.starts;
        self.anchor.starts = [
            mapping.offset(right, Bias::Right),
            mapping.offset(left, Bias::Left),
        ];
        if let Some((side @ (Side::Start | Side::After), ..)) = &mut self.insert
            && let Some(leader) = self
                .follows
                .take()
                .and_then(|edit| fresh.iter().find(|landed| landed.edit == edit))
            && let Some(last) = leader.members(next).last()
        {
            (*side, self.anchor) = (Side::After, Anchor::of(last));
        }
    }
}

/// How a node is found again in a later round.
struct Anchor {
    /// Text inserted exactly at its start may have gone in front of it, or into it.
    starts: [usize; 2],
    depth: usize,
    kind: &'static str,
}

impl Anchor {
    fn of(node: Node) -> Self {
        Self {
            starts: [node.range().start; 2],
            depth: node.depth(),
            kind: node.kind(),
        }
    }

    fn find<'d>(&self, document: &'d Document) -> Option<Node<'d>> {
        if self.depth == 0 {
            return Some(document.root());
        }
        let there = self
            .starts
            .iter()
            .flat_map(|&start| document.nodes_starting_in(start..start + 1));
        // Of `const a = 1, b = 2`, the last one left becomes the statement.
        let start = self.starts[0];
        let around = Some(document.node_around(start..start))
            .filter(|it| it.depth() + 1 == self.depth && it.children().next().is_none());
        let same_kind = there.chain(around).filter(|node| node.kind() == self.kind);
        same_kind.min_by_key(|node| node.depth().abs_diff(self.depth))
    }
}

pub(super) struct Round<'d> {
    document: &'d Document,
    pub plans: Vec<(usize, Plan)>,
    /// By body and position.
    gaps: HashMap<(u32, usize), Taken>,
    /// The starts and ends of the splices so far.
    touched: BTreeMap<usize, usize>,
}

#[derive(Clone, Copy, Default)]
struct Taken {
    /// The last insert that went in here.
    by: Option<usize>,
    /// The offset and sort of an insert that another could simply follow.
    open_to: Option<(usize, Sort)>,
}

impl<'d> Round<'d> {
    pub fn new(document: &'d Document) -> Self {
        Self {
            document,
            plans: Vec::new(),
            gaps: HashMap::new(),
            touched: BTreeMap::new(),
        }
    }

    /// Plans `step`, or gives it back for a later round.
    pub fn take(&mut self, mut step: Step) -> Result<Option<Step>, EditError> {
        let node = step
            .anchor
            .find(self.document)
            .ok_or_else(|| self.why_lost())?;
        let is_planned = match &step.insert {
            None => self.delete(step.edit, node)?,
            Some((side, snippet, origin)) => {
                let taken =
                    self.insert(step.edit, Place { side: *side, node }, snippet, *origin)?;
                step.follows = taken.by;
                taken.by == Some(step.edit)
            }
        };
        Ok((!is_planned).then_some(step))
    }

    fn delete(&mut self, edit: usize, node: Node) -> Result<bool, EditError> {
        let (body, position) = node.membership().ok_or_else(|| self.why_lost())?;
        // Whether a tuple needs its comma depends on all of its members.
        let is_tuple = body.container().separator == Separator::TupleComma;
        let keys = if is_tuple {
            0..=body.len()
        } else {
            position..=position + 1
        }
        .map(|at| (body.index, at));
        let is_free = !keys.clone().any(|key| self.gaps.contains_key(&key));
        let is_planned = is_free && self.accept(edit, delete::plan_member(node, body, position));
        if is_planned {
            self.gaps.extend(keys.map(|key| (key, Taken::default())));
        }
        Ok(is_planned)
    }

    /// Returns the state of its gap afterwards.
    fn insert(
        &mut self,
        edit: usize,
        place: Place,
        snippet: &str,
        origin: Origin,
    ) -> Result<Taken, EditError> {
        let gap = place.gap()?;
        let key = (gap.body.index, gap.position);
        let earlier = self.gaps.get(&key).copied();
        // Once one has to wait, so do all that come after it.
        let mut taken = Taken {
            open_to: None,
            ..earlier.unwrap_or_default()
        };
        if earlier.is_none_or(|earlier| earlier.open_to.is_some()) {
            let Insertion { plan, repeatable } = insert::plan(place, snippet, origin)?;
            let open_to = plan
                .splices
                .last()
                .map(|splice| splice.range.start)
                .zip(repeatable);
            if earlier.is_some_and(|earlier| earlier.open_to == open_to) {
                self.plans.push((edit, plan));
                taken = Taken {
                    by: Some(edit),
                    open_to,
                };
            } else if earlier.is_none() && self.accept(edit, plan) {
                taken = Taken {
                    by: Some(edit),
                    open_to,
                };
            }
        }
        self.gaps.insert(key, taken);
        Ok(taken)
    }

    /// Adds a plan unless it touches another.
    fn accept(&mut self, edit: usize, plan: Plan) -> bool {
        let touches = |splice: &Splice| {
            self.touched
                .range(..=splice.range.end)
                .next_back()
                .is_some_and(|(_, &end)| end >= splice.range.start)
        };
        if plan.splices.iter().any(touches) {
            return false;
        }
        for Splice { range, .. } in &plan.splices {
            let end = self.touched.entry(range.start).or_insert(range.end);
            *end = range.end.max(*end);
        }
        self.plans.push((edit, plan));
        true
    }

    /// Why a node that a waiting edit needs is no longer in the outline.
    fn why_lost(&self) -> EditError {
        match self.document.syntax_errors() {
            errors if errors.is_empty() => {
                EditError::Merges("a node that another operation edits".to_owned())
            }
            errors => EditError::Syntax(errors),
        }
    }
}
