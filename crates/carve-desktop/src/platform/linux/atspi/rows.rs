//! The rows that show of a list or table too long to read whole.

use futures_util::future::join_all;

use super::apps::Toolkit;
use super::bus::{ACCESSIBLE, COMPONENT, Caller, Object};
use crate::models::Bounds;

/// The distance between probes, which is less than any row's height.
const PITCH: usize = 14;
/// The most cells read of one table.
const MOST_CELLS: usize = 5000;

/// The indices of the headers and of the cells in view, found by asking what is at some points.
///
/// `extents` are in the toolkit's coordinates.
pub(super) async fn showing(
    caller: &Caller,
    toolkit: Toolkit,
    table: &Object,
    extents: Bounds,
    count: i32,
) -> Vec<i32> {
    let columns: i32 = caller
        .get(table, "org.a11y.atspi.Table", "NColumns")
        .await
        .unwrap_or(0);
    // Qt counts a header at the start of each row.
    let row = columns.clamp(0, 1000) + 1;
    let index_at = async |(x, y): (f64, usize)| {
        let point = (x as i32, extents.y as i32 + y as i32, toolkit.coordinates());
        let cell = caller
            .object(table, COMPONENT, "GetAccessibleAtPoint", &point)
            .await?;
        caller
            .call::<i32>(&cell, ACCESSIBLE, "GetIndexInParent", &())
            .await
    };
    let heights = (PITCH / 2..extents.height.min(5000.0) as usize).step_by(PITCH);
    let points = heights.flat_map(|y| [(extents.x + 8.0, y), (extents.center().0, y)]);
    let hits = join_all(points.map(index_at)).await;
    let cells = hits.into_iter().flatten().filter(|&index| index >= columns);
    let (first, last) = (cells.clone().min().unwrap_or(0), cells.max().unwrap_or(0));
    let in_view = (first - 2 * row).max(row)..last.saturating_add(2 * row);
    (0..row)
        .chain(in_view)
        .take_while(|&index| index < count)
        .take(MOST_CELLS)
        .collect()
}
