//! Changes and desktop input in one order.

use carve_workspace::{Record, RecordedAction};

pub(crate) enum Moment<'a> {
    Change(&'a Record),
    Input(&'a RecordedAction),
}

/// All are newest first. The changes keep their order among themselves even if the clock was set back.
pub(crate) fn merge_by_time<'a>(
    changes: impl Iterator<Item = &'a Record>,
    inputs: &'a [RecordedAction],
) -> Vec<Moment<'a>> {
    let (mut merged, mut inputs) = (Vec::new(), inputs.iter().peekable());
    for change in changes {
        merged.extend(
            std::iter::from_fn(|| inputs.next_if(|it| it.time > change.time)).map(Moment::Input),
        );
        merged.push(Moment::Change(change));
    }
    merged.extend(inputs.map(Moment::Input));
    merged
}
