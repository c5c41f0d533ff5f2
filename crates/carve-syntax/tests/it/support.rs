use carve_syntax::{Document, Edit, EditError, Edited, Node, Place, Side, Source};

pub const FIXTURES: &[(&str, &str)] = &[
    ("shop.py", include_str!("fixtures/shop.py.txt")),
    ("shop.jsx", include_str!("fixtures/shop.jsx.txt")),
    ("shop.html", include_str!("fixtures/shop.html.txt")),
    ("shop.css", include_str!("fixtures/shop.css.txt")),
    ("shop.json", include_str!("fixtures/shop.json.txt")),
    ("tsconfig.json", include_str!("fixtures/tsconfig.json.txt")),
    ("shop.md", include_str!("fixtures/shop.md.txt")),
    ("shop.toml", include_str!("fixtures/shop.toml.txt")),
    ("shop.yaml", include_str!("fixtures/shop.yaml.txt")),
    ("shop.sh", include_str!("fixtures/shop.sh.txt")),
    ("page.html", include_str!("fixtures/page.html.txt")),
    ("shop.ts", include_str!("fixtures/shop.ts.txt")),
    ("shop.tsx", include_str!("fixtures/shop.tsx.txt")),
    ("shop.rs", include_str!("fixtures/shop.rs.txt")),
    ("shop.go", include_str!("fixtures/shop.go.txt")),
    ("Shop.java", include_str!("fixtures/Shop.java.txt")),
    ("shop.c", include_str!("fixtures/shop.c.txt")),
    ("shop.hpp", include_str!("fixtures/shop.hpp.txt")),
    ("Shop.cs", include_str!("fixtures/Shop.cs.txt")),
    ("shop.rb", include_str!("fixtures/shop.rb.txt")),
    ("shop.php", include_str!("fixtures/shop.php.txt")),
    ("Shop.kt", include_str!("fixtures/Shop.kt.txt")),
    ("Shop.swift", include_str!("fixtures/Shop.swift.txt")),
];

pub fn parse(path: &str, text: &str) -> Document {
    Document::parse(path, Source::new(text)).unwrap()
}

/// By the segments after the path, by `:LINE`, or the file itself if `target` is empty.
#[track_caller]
pub fn node<'d>(document: &'d Document, target: &str) -> Node<'d> {
    let target = target
        .strip_prefix(&format!("{}::", document.path()))
        .unwrap_or(target);
    match target.strip_prefix(':').and_then(|line| line.parse().ok()) {
        _ if target.is_empty() => document.root(),
        Some(line) => document.node_on_line(line).unwrap(),
        None => document.find(target).unwrap(),
    }
}

/// An edit, with its target as [`node`] takes it.
#[derive(Debug, Clone, Copy)]
pub enum Op<'a> {
    Update(&'a str, &'a str),
    Replace(&'a str, &'a str, &'a str),
    Delete(&'a str),
    Start(&'a str, &'a str),
    End(&'a str, &'a str),
    Before(&'a str, &'a str),
    After(&'a str, &'a str),
    /// The node to move, and where to.
    Move(&'a str, Side, &'a str),
}

#[track_caller]
pub fn apply(document: &Document, ops: &[Op]) -> Result<Edited, EditError> {
    let at = |target| node(document, target);
    let insert = |side, target, snippet| Edit::Insert {
        place: Place {
            side,
            node: at(target),
        },
        snippet,
    };
    let moved = |op: &Op| match *op {
        Op::Move(target, ..) => Some(node(document, target)),
        _ => None,
    };
    let clippings = Vec::from_iter(ops.iter().map(|op| moved(op).map(Node::clipping)));
    let edits = ops.iter().zip(&clippings).map(|(op, clipping)| match *op {
        Op::Move(_, side, target) => Edit::Paste {
            place: Place {
                side,
                node: at(target),
            },
            clipping: clipping.as_ref().unwrap(),
        },
        Op::Update(target, snippet) => Edit::Update {
            node: at(target),
            snippet,
        },
        Op::Replace(target, old_text, snippet) => Edit::Replace {
            node: at(target),
            old_text,
            snippet,
        },
        Op::Delete(target) => Edit::Delete { node: at(target) },
        Op::Start(target, snippet) => insert(Side::Start, target, snippet),
        Op::End(target, snippet) => insert(Side::End, target, snippet),
        Op::Before(target, snippet) => insert(Side::Before, target, snippet),
        Op::After(target, snippet) => insert(Side::After, target, snippet),
    });
    let deletes = ops
        .iter()
        .filter_map(moved)
        .map(|node| Edit::Delete { node });
    document
        .apply(&Vec::from_iter(edits.chain(deletes)))
        .map_err(|refusal| refusal.error)
}

/// Each case is a path, the text before, an edit, and the text after. Each is tried with CRLF too.
#[track_caller]
pub fn check(cases: &[(&str, &str, Op, &str)]) {
    check_batches(&Vec::from_iter(cases.iter().map(
        |(path, before, op, after)| (*path, *before, std::slice::from_ref(op), *after),
    )));
}

#[track_caller]
pub fn check_batches(cases: &[(&str, &str, &[Op], &str)]) {
    let wrong = cases.iter().filter_map(|&(path, before, ops, after)| {
        let endings = if before.contains('\n') {
            &["\n", "\r\n"][..]
        } else {
            &["\n"]
        };
        endings.iter().find_map(|ending| {
            let result = apply(&parse(path, &before.replace('\n', ending)), ops);
            let got =
                result.map(|edited| String::from_utf8(edited.document.source().encode()).unwrap());
            (got != Ok(after.replace('\n', ending))).then(|| {
                format!("{path}: {ops:?}\nbefore {before:?}\nwanted {after:?}\n   got {got:?}\n")
            })
        })
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// Each case is a path, the text before, and an edit that must be refused as `is_it` says.
#[track_caller]
pub fn check_refused(is_it: fn(&EditError) -> bool, cases: &[(&str, &str, Op)]) {
    let wrong = cases.iter().filter_map(|&(path, before, op)| {
        let result =
            apply(&parse(path, before), &[op]).map(|edited| edited.document.text().to_owned());
        (!result.as_ref().is_err_and(is_it)).then(|| format!("{path}: {op:?}\n   got {result:?}\n"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
