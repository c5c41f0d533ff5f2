//! No text ends the process.

use carve_syntax::{Document, Limit, Source};

use crate::support::Op::*;
use crate::support::{apply, parse};

#[test]
fn deep_nesting_is_refused_or_checked() {
    let indented = |line: &str, levels: usize| {
        String::from_iter((0..levels).map(|level| format!("{:level$}{line}\n", "")))
    };
    let refused = [
        ("a.yaml", indented("a:", 300)),
        ("a.yaml", "- ".repeat(300) + "a"),
        ("a.yaml", "\u{feff}".repeat(2) + &"- ".repeat(300)),
        ("a.yaml", indented("\u{a0}#a:", 300)),
        (
            "a.yaml",
            String::from_iter((0..190).map(|level| format!("{0:level$}a:\n{0:level$}-\n", ""))),
        ),
        ("a.py", indented("if 'a':", 600)),
        ("a.yaml", "[".repeat(300) + &"]".repeat(300)),
        ("a.json", "[".repeat(300) + &"]".repeat(300)),
        ("a.json", "[".repeat(100_000)),
        (
            "a.toml",
            format!("a = {}{}", "[".repeat(300), "]".repeat(300)),
        ),
        ("a.md", "> ".repeat(300) + "a"),
        ("a.md", ">".repeat(300) + "a"),
        ("a.md", "- ".repeat(300) + "a"),
        (
            "a.md",
            String::from_iter((0..300).map(|level| format!("{}- a\n", "  ".repeat(level)))),
        ),
        ("a.html", "<b>".repeat(3000) + &"</b>".repeat(3000)),
        ("a.css", "a{".repeat(300) + &"}".repeat(300)),
        ("a.js", "(".repeat(100_000)),
        ("a.js", "[".repeat(50_000) + &"]".repeat(50_000)),
        ("a.rs", "(".repeat(100_000)),
        ("a.rs", format!("const A: u8 = {}1;", "-".repeat(100_000))),
        ("a.rs", "mod a {".repeat(300) + &"}".repeat(300)),
        ("a.cpp", "namespace a {".repeat(300) + &"}".repeat(300)),
        ("a.rb", "class A\n".repeat(300) + &"end\n".repeat(300)),
        ("a.py", "-".repeat(100_000) + "1"),
    ];
    for (path, text) in refused {
        let limit = Document::parse(path, Source::new(&text)).err();
        assert!(
            matches!(limit, Some(Limit::Nesting | Limit::TreeDepth)),
            "{path}: {limit:?} for {:.20}",
            text
        );
    }
    let allowed = [
        ("a.py", format!("a = {}1\n", "1 + ".repeat(9000))),
        ("a.js", format!("{}a{}", "(".repeat(9000), ")".repeat(9000))),
        (
            "a.rs",
            format!("const A: u8 = {}1{};", "(".repeat(9000), ")".repeat(9000)),
        ),
        (
            "a.rs",
            format!("type A = {}u8{};", "B<".repeat(4000), ">".repeat(4000)),
        ),
        (
            "a.ts",
            format!("type A = {}B{};", "[".repeat(9000), "]".repeat(9000)),
        ),
        (
            "a.go",
            format!("func f() {{ {}{{}} }}", "if a {} else ".repeat(1000)),
        ),
        ("a.js", "if (a) {} else ".repeat(1000) + "{}"),
    ];
    for (path, text) in allowed {
        assert_eq!(parse(path, &text).syntax_errors(), [], "{path}");
    }
}

#[test]
fn broken_yaml_that_would_overflow_the_grammar_is_read_as_text() {
    let document = parse("a.yaml", &format!("{{{}", ": ".repeat(300)));
    assert_eq!(document.root().children().count(), 0);
    assert_ne!(document.syntax_errors(), []);
    let wide = String::from_iter((0..300).map(|key| format!("k{key}: 1, ")));
    assert!(parse("a.yaml", &format!("{{{wide}}}")).find("k299").is_ok());
}

#[test]
fn yaml_too_long_for_the_grammar_is_still_edited_and_checked() {
    let document = parse(
        "a.yaml",
        &String::from_iter((0..33_000).map(|key| format!("k{key}: 1\n"))),
    );
    assert!(
        apply(&document, &[Replace("", "k32999: 1", "k32999: 2")])
            .unwrap()
            .document
            .text()
            .ends_with("k32999: 2\n")
    );
    assert!(apply(&document, &[Replace("", "k32999: 1", "k32999: [")]).is_err());
}
