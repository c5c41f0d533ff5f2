//! One suite for every language: the same edits on its fixture, saved in each usual way.

use std::collections::BTreeSet;

use carve_syntax::{Document, EditError, Language, Node, Side, Token};
use expect_test::expect_file;
use similar::TextDiff;

use crate::support::Op::*;
use crate::support::{FIXTURES, Op, apply, parse};

/// A fixture, a named node in it, the node that it is moved after, a snippet that is a valid
/// neighbour of the two, and one that is not valid.
type Row = (
    &'static str,
    &'static str,
    &'static str,
    &'static str,
    &'static str,
);

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("shop.py", "Cart::Meta", "Cart::total", "def fresh(self):\n    go()", "def fresh(self):\ngo("),
    ("shop.jsx", "Cart.prototype.clear", "Till", "function fresh() {\n  go();\n}", "function fresh() {\n  const a;\n}"),
    ("shop.html", "TAX", "total", "function fresh() {\n  go();\n}", "function fresh() {"),
    ("shop.css", ":root", "a::before", ".fresh {\n  top: 0;\n}", ".fresh {\n  top: 0;"),
    ("shop.json", "name", "scripts", "\"fresh\": {\n  \"a\": 1\n}", "\"fresh\": {\n  \"a\": 1,\n}"),
    ("tsconfig.json", "compilerOptions", "include", "\"fresh\": {\n  \"a\": 1,\n}", "\"fresh\": {"),
    ("shop.md", "Shop::Prices", ":33", "## Fresh\n\nText.", "## Fresh\n\n```\nText."),
    ("shop.toml", "project::name", "project::size", "fresh = [\n    1,\n]", "fresh = ["),
    ("shop.yaml", "name", "on", "fresh:\n  a: 1", "fresh: [1"),
    ("shop.sh", "notice", "quick", "fresh() {\n  go\n}", "fresh() {\n}"),
    ("page.html", "title", "row", "{% block fresh %}\n  Text\n{% endblock %}", "{% block fresh %}"),
    ("shop.ts", "Shelf::count", "Shelf::clear", "fresh(): void {\n  go();\n}", "fresh(): void {\n  const a;\n}"),
    ("shop.tsx", "Jar", "Shelf", "function Fresh() {\n  return <p />;\n}", "function Fresh() {\n  return <p></b>;\n}"),
    ("shop.rs", "Jar::weight", "Jar::filling", "#[allow(unused)]\nfresh: (\n    u8,\n)", "fresh u8"),
    ("shop.go", "Jar::Label", "Open", "func fresh() {\n\tOpen()\n}", "func fresh() {\n\tOpen(\n}"),
    ("Shop.java", "Shop::label", "Shop::Jar", "void fresh() {\n    go();\n}", "void fresh() {\n    go()\n}"),
    ("shop.c", "jar", "lid", "struct fresh {\n    int size;\n};", "struct fresh {\n    int size\n    int other;\n};"),
    ("shop.hpp", "shop::Jar::operator==", "shop::Jar::width_", "void fresh() {\n  go();\n}", "void fresh() {\n  go()\n}"),
    ("Shop.cs", "Jar::Label", "Jar::Dispose", "void Fresh()\n{\n    Go();\n}", "void Fresh()\n{\n    Go()\n}"),
    ("shop.rb", "Shop::Jar::label", "Shop::Jar::each_size", "def fresh\n  go\nend", "def fresh\n  if go\nend"),
    ("shop.php", "Jar::$filling", "Jar::label", "function fresh()\n{\n    go();\n}", "function fresh()\n{\n    go()\n}"),
    ("Shop.kt", "Jar::area", "Jar::label", "fun fresh() {\n    go()\n}", "fun fresh() {\n    go(\n}"),
    ("Shop.swift", "Jar::area", "Jar::label", "func fresh() {\n    go()\n}", "func fresh() {\n    go(\n}"),
];

fn fixture(path: &str) -> &'static str {
    FIXTURES.iter().find(|(own, _)| *own == path).unwrap().1
}

fn edits(&(_, target, other, fresh, _): &Row) -> [(&'static str, Op<'static>); 5] {
    [
        ("update", Update(target, fresh)),
        ("insert before", Before(target, fresh)),
        ("insert after", After(other, fresh)),
        ("delete", Delete(target)),
        ("move", Move(target, Side::After, other)),
    ]
}

#[track_caller]
fn edited(path: &str, text: &str, op: Op) -> String {
    match apply(&parse(path, text), &[op]) {
        Ok(edited) => String::from_utf8(edited.document.source().encode()).unwrap(),
        Err(error) => panic!("{path}: {op:?}: {error:?}"),
    }
}

/// `text` with a tab for each level of indentation, except inside strings.
fn with_tabs(path: &str, text: &str) -> String {
    let document = parse(path, text);
    let width = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut start = 0;
    let lines = Vec::from_iter(text.split_inclusive('\n').map(|line| {
        let in_string = start > 0
            && matches!(document.token(start - 1..start), Token::String(it) if it.end > start);
        start += line.len();
        (line, if in_string { 0 } else { width(line) })
    }));
    let widths = lines.iter().map(|(_, width)| *width);
    let unit = widths.filter(|&width| width > 1).min().unwrap_or(4);
    let tabbed =
        |&(line, width): &(&str, usize)| "\t".repeat(width / unit) + &line[width / unit * unit..];
    lines.iter().map(tabbed).collect()
}

#[test]
fn every_language_has_a_row() {
    let language = |row: &Row| parse(row.0, fixture(row.0)).language().name();
    let all = Language::all().filter(|it| it.has_nodes());
    assert_eq!(
        BTreeSet::from_iter(ROWS.iter().map(language)),
        BTreeSet::from_iter(all.map(Language::name))
    );
}

#[test]
fn no_fixture_has_a_syntax_error() {
    for (path, text) in FIXTURES {
        assert_eq!(parse(path, text).syntax_errors(), [], "{path}");
    }
}

#[test]
fn each_edit_changes_just_these_lines() {
    let mut listing = String::new();
    for row @ (path, ..) in ROWS {
        let before = fixture(path);
        for (name, op) in edits(row) {
            let after = edited(path, before, op);
            let diff = TextDiff::from_lines(before, &after);
            listing += &format!(
                "## {path}: {name}\n{}",
                diff.unified_diff().context_radius(1)
            );
        }
    }
    expect_file!["edits.txt"].assert_eq(&listing);
}

#[test]
fn an_edit_keeps_to_how_the_file_was_saved() {
    let styles: [fn(&str, &str) -> String; 3] = [
        |_, text| text.replace('\n', "\r\n"),
        |_, text| format!("\u{feff}{}", text.trim_end()),
        // YAML forbids tabs, and in Markdown they are content.
        |path, text| match path.ends_with(".yaml") || path.ends_with(".md") {
            true => text.to_owned(),
            false => with_tabs(path, text),
        },
    ];
    for row @ (path, ..) in ROWS {
        for (_, op) in edits(row) {
            let plain = edited(path, fixture(path), op);
            for style in styles {
                let styled = edited(path, &style(path, fixture(path)), op);
                assert_eq!(styled, style(path, &plain), "{path}: {op:?}");
            }
        }
    }
}

#[test]
fn a_broken_snippet_is_refused() {
    for &(path, target, _, _, broken) in ROWS {
        for op in [Update(target, broken), After(target, broken)] {
            let result = apply(&parse(path, fixture(path)), &[op]);
            assert!(
                matches!(result, Err(EditError::Syntax(_))),
                "{path}: {op:?}: {result:?}"
            );
        }
    }
}

#[test]
fn a_deletion_hands_no_id_to_another_node() {
    let mut refused = Vec::new();
    for (path, text) in FIXTURES {
        let document = parse(path, text);
        let named = document
            .root()
            .descendants()
            .filter(|it| it.name().is_some());
        for id in named.map(Node::inner_id) {
            match apply(&document, &[Delete(&id)]) {
                Ok(after) => assert!(after.document.find(&id).is_err(), "{path}::{id}"),
                Err(_) => refused.push(format!("{path}::{id}")),
            }
        }
    }
    // Something else needs each of these.
    expect_test::expect![[r#"
        shop.jsx::Cart::#items
        shop.yaml::base"#]]
    .assert_eq(&refused.join("\n"));
}

#[test]
fn a_packed_outline_gives_the_same_nodes_and_edits() {
    let describe = |document: &Document| {
        let nodes = document.root().descendants();
        Vec::from_iter(nodes.map(|it| (it.id(), it.kind(), it.range(), it.signature())))
    };
    for (path, text) in FIXTURES {
        // With an error too, which has a container of its own.
        for text in [text.to_string(), format!("{text}\n)(")] {
            let parsed = parse(path, &text);
            let (packed, source) = (parsed.pack().expect(path), parsed.source());
            let unpack = |language| Document::unpack(language, path, source.clone(), &packed);
            assert!(unpack(Language::text()).is_err());
            let unpacked = unpack(parsed.language()).unwrap();
            assert!(!unpacked.has_trees());
            assert_eq!(describe(&unpacked), describe(&parsed));
            for id in parsed.root().members().take(5).map(Node::inner_id) {
                let without = |document| {
                    let edited = apply(document, &[Delete(&id)]).ok()?;
                    Some(edited.document.text().to_owned())
                };
                assert_eq!(without(&unpacked), without(&parsed), "{path}::{id}");
            }
        }
    }
}
