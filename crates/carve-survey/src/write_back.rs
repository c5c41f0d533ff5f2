//! Edits that must leave a file exactly as it was.

use carve_syntax::{Document, Edit, Edited, Node, Place, Role, Side};

use crate::dedent::with_margin;
use crate::tally::{Tally, expect_text};
use crate::verdicts;

pub fn survey(document: &Document, sample: usize, copies: bool, tally: &Tally) {
    let root = document.root();
    let errors = document.syntax_errors();
    if let Some(error) = errors.first() {
        println!(
            "note: {}:{} has a syntax error: {}",
            document.path(),
            error.start.row + 1,
            error.message
        );
    }
    let mut unnamed = 0;
    for (index, node) in root.descendants().enumerate() {
        let found = find(document, &node.id());
        tally.record(
            "ID finds its node",
            node,
            found.and_then(|it| (it == node).then_some(()).ok_or(format!("  found {it:?}"))),
        );
        unnamed += usize::from(node.name().is_none());
        if node.name().is_none() && unnamed % sample != 0 {
            continue;
        }
        let as_inspected = Some(node.source().to_owned());
        let forms = [
            ("as inspected", as_inspected),
            ("at column 0", with_margin(node, "")),
            (
                "indented further",
                with_margin(node, &format!("{0}{0}", node.margin())),
            ),
        ];
        for (check, snippet) in forms {
            if let Some(snippet) = snippet {
                let written = apply(
                    document,
                    Edit::Update {
                        node,
                        snippet: &snippet,
                    },
                );
                tally.record(
                    check,
                    node,
                    written.and_then(|it| expect_same(document, &it.document)),
                );
            }
        }
        if copies && index % sample == 0 {
            verdicts::survey(node, tally);
        }
        if copies && index % sample == 0 && !matches!(node.role(), Role::Clause | Role::Text) {
            for (check, side) in [
                ("copy before it, then delete", Side::Before),
                ("copy after it, then delete", Side::After),
            ] {
                copy_and_delete(node, side)
                    .into_iter()
                    .for_each(|result| tally.record(check, node, result));
            }
        }
    }
}

/// `None` if the language allows no second copy there.
fn copy_and_delete(node: Node, side: Side) -> Option<Result<(), String>> {
    let (document, snippet) = (node.document(), with_margin(node, "")?);
    let inserted = apply(
        document,
        Edit::Insert {
            place: Place { side, node },
            snippet: &snippet,
        },
    )
    .ok()?;
    let delete = || {
        let copy = find(
            &inserted.document,
            inserted.outcomes[0].id.as_deref().unwrap_or(""),
        )?;
        expect_same(
            document,
            &apply(&inserted.document, Edit::Delete { node: copy })?.document,
        )
    };
    Some(delete())
}

pub fn find<'d>(document: &'d Document, id: &str) -> Result<Node<'d>, String> {
    let path = id
        .strip_prefix(document.path())
        .and_then(|rest| rest.strip_prefix("::"));
    document
        .find(path.ok_or(format!("  {id} is no node"))?)
        .map_err(|error| format!("  {id}: {error:?}"))
}

pub fn apply(document: &Document, edit: Edit) -> Result<Edited, String> {
    document
        .apply(&[edit])
        .map_err(|refusal| format!("  {:?}", refusal.error))
}

fn expect_same(before: &Document, after: &Document) -> Result<(), String> {
    expect_text(before.text(), after.text())?;
    (before.source() == after.source())
        .then_some(())
        .ok_or("  the line endings differ".to_owned())
}
