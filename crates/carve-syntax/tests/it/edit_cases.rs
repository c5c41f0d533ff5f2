//! Small edits with their one right result. The expected results are model-written.

use base64::Engine;
use carve_syntax::{Document, Language, LookupError, Source};
use serde::Deserialize;

use crate::support::{Op, apply};

#[derive(Deserialize)]
struct Case {
    name: String,
    file: String,
    op: String,
    target: Vec<String>,
    #[serde(default)]
    snippet: String,
    before: Option<String>,
    before_b64: Option<String>,
    /// None if the edit must be refused.
    after: Option<String>,
    after_b64: Option<String>,
}

fn bytes(text: Option<String>, encoded: Option<String>) -> Option<Vec<u8>> {
    let decode = |encoded| {
        base64::engine::general_purpose::STANDARD
            .decode(encoded)
            .unwrap()
    };
    text.map(String::into_bytes).or(encoded.map(decode))
}

#[test]
fn every_case_gives_its_result() {
    let cases: Vec<Case> = serde_json::from_str(include_str!("edit_cases.json")).unwrap();
    assert!(!cases.is_empty());
    for Case {
        name,
        file,
        op,
        target,
        snippet,
        before,
        before_b64,
        after,
        after_b64,
    } in cases
    {
        assert!(Language::of_file(&file, "").has_nodes(), "{name}");
        let source = Source::decode(&bytes(before, before_b64).unwrap()).unwrap();
        let (document, target) = (Document::parse(&file, source).unwrap(), target.join("::"));
        let op = match op.as_str() {
            "update" => Op::Update(&target, &snippet),
            "delete" => Op::Delete(&target),
            "insert_before" => Op::Before(&target, &snippet),
            "insert_after" => Op::After(&target, &snippet),
            "append_child" => Op::End(&target, &snippet),
            other => panic!("{name}: unknown op {other}"),
        };
        let is_ambiguous = matches!(document.find(&target), Err(LookupError::Ambiguous(_)));
        let got = (!is_ambiguous)
            .then(|| apply(&document, &[op]).ok())
            .flatten()
            .map(|edited| edited.document.source().encode());
        let show = |bytes: Option<Vec<u8>>| bytes.map(|it| it.escape_ascii().to_string());
        assert_eq!(show(got), show(bytes(after, after_b64)), "{name}");
    }
}
