//! What a click at a point would reach, and where to click to reach an element.

use super::operation::Operation;
use crate::errors::{Error, Result};
use crate::models::Point;
use crate::perception::{Role, Tree, filter};

/// Where on an element to try, as shares of its width and height. The last two are where a link
/// that wraps over two lines begins and ends.
const SPOTS: [Point; 7] = [
    (0.5, 0.5),
    (0.2, 0.5),
    (0.8, 0.5),
    (0.5, 0.2),
    (0.5, 0.8),
    (0.97, 0.2),
    (0.03, 0.8),
];

pub(super) struct Reach {
    /// The nodes that the click may activate, outermost first.
    pub suspects: Vec<usize>,
    /// The node that a web page says is on top there.
    topmost: Option<usize>,
}

impl Operation<'_> {
    /// A page lays things over each other, so its rectangles say little and it is asked.
    pub fn reach(&self, tree: &Tree, point: Point) -> Result<Reach> {
        let mut suspects = tree.under(point, &self.window);
        let page = suspects
            .iter()
            .map(|&at| &tree.nodes[at])
            .find(|it| it.role == Role::Document);
        let is_in_popup = self
            .window
            .popups
            .iter()
            .any(|it| it.frame.contains_point(point.0, point.1));
        let Some(page) = page.filter(|_| !is_in_popup) else {
            return Ok(Reach {
                suspects,
                topmost: None,
            });
        };
        let area = page.bounds;
        let shares = (
            (point.0 + 0.5 - area.x) / area.width,
            (point.1 + 0.5 - area.y) / area.height,
        );
        let handles = self.call.accessibility().node_at(&page.handle, shares)?;
        let topmost = handles
            .iter()
            .find_map(|handle| tree.nodes.iter().position(|it| it.handle == *handle));
        if let Some(topmost) = topmost {
            // Anything but a control may pass the click on to what is under it.
            if tree
                .lineage(topmost)
                .any(|at| tree.nodes[at].role.is_interactive())
            {
                suspects.clear();
            }
            suspects.extend(tree.lineage(topmost));
            suspects.sort_unstable();
            suspects.dedup();
        }
        Ok(Reach { suspects, topmost })
    }

    /// The middle of what shows of an element, or failing that a part that nothing lies over.
    pub fn point_on(&self, tree: &Tree, index: usize, id: &str) -> Result<Point> {
        let (bounds, displays) = (
            tree.visible(index).unwrap_or_default(),
            self.call.screen().displays()?,
        );
        let mut points = SPOTS.map(|(across, down)| {
            (
                (bounds.x + bounds.width * across).floor(),
                (bounds.y + bounds.height * down).floor(),
            )
        });
        // Rule 2 refuses a point that is off the screen, so that is the last resort.
        points.sort_by_key(|&(x, y)| !displays.iter().any(|it| it.contains_point(x, y)));
        for point in points {
            let Reach { suspects, topmost } = self.reach(tree, point)?;
            if topmost.map_or(suspects.contains(&index), |top| {
                stands_for(tree, top, index)
            }) {
                return Ok(point);
            }
        }
        Err(Error::not_actionable(format!(
            "Something lies over element {id}. Close that, or scroll it away."
        )))
    }
}

/// Whether a click on `top` is one on `wanted`: it is part of it, its label, or the control around it.
fn stands_for(tree: &Tree, top: usize, wanted: usize) -> bool {
    let name = filter::name(tree, wanted);
    let is_label = |at: usize| {
        let node = &tree.nodes[at];
        node.role == Role::Text
            && (tree.descendants(at).contains(&wanted) || (!name.is_empty() && node.name == name))
    };
    let is_plain = !tree.nodes[wanted].role.is_interactive();
    tree.lineage(top).any(|at| at == wanted || is_label(at))
        || (is_plain && tree.nodes[wanted].parent == Some(top))
}
