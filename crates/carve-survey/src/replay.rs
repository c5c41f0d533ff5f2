//! Real changes: each function of one release, updated with its text from the next.

use carve_syntax::{Document, Edit, Role};

use crate::dedent::with_margin;
use crate::tally::{Tally, expect_text};
use crate::write_back::{apply, find};

pub fn survey(earlier: &Document, later: &Document, tally: &Tally) {
    for old in earlier
        .root()
        .descendants()
        .filter(|node| node.role() == Role::Function)
    {
        let Ok(new) = find(later, &old.id()) else {
            continue;
        };
        if new.source() == old.source() || new.margin() != old.margin() {
            continue;
        }
        let forms = [
            ("replayed from column 0", with_margin(new, "")),
            ("replayed as inspected", Some(new.source().to_owned())),
        ];
        for (check, snippet) in forms
            .into_iter()
            .filter_map(|(check, snippet)| Some((check, snippet?)))
        {
            let replay = || {
                let edited = apply(
                    earlier,
                    Edit::Update {
                        node: old,
                        snippet: &snippet,
                    },
                )?;
                let (text, range) = (earlier.text(), old.range());
                let (above, below) = (&text[..range.start], &text[range.end..]);
                // Decorators that the later release dropped stay, as they do for any snippet without them.
                let kept = edited.outcomes[0].kept;
                let lead = if kept.decorators || kept.export {
                    &text[range.start..old.head()]
                } else {
                    ""
                };
                expect_text(
                    &format!("{above}{lead}{}{below}", new.source()),
                    edited.document.text(),
                )
            };
            tally.record(check, old, replay());
        }
    }
}
