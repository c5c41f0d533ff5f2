//! What holds for every node of every fixture, however the file was saved.

use carve_syntax::{Document, Edit, Node, Place, Role, Side, Source};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::support::{FIXTURES, node, parse};

fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let seed = std::env::var("PROPTEST_RNG_SEED").map_or(7, |seed| seed.parse().unwrap());
    ProptestConfig {
        cases,
        max_global_rejects: cases * 10,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A fixture's path, and its bytes in one of the ways that people save files.
fn saved() -> impl Strategy<Value = (&'static str, Vec<u8>)> {
    (select(FIXTURES), 0..4, any::<bool>(), 0..4).prop_map(
        |((path, text), ending, final_newline, encoding)| {
            let lines = if final_newline { text } else { text.trim_end() }.split('\n');
            let endings = [&["\n"][..], &["\r\n"], &["\r\n", "\n", "\n"], &["\r"]][ending as usize]
                .iter()
                .cycle();
            let mut text = String::from_iter(
                lines
                    .zip(endings)
                    .flat_map(|(line, ending)| [ending, line])
                    .skip(1),
            );
            if encoding > 0 {
                text.insert(0, '\u{feff}');
            }
            let bytes = match encoding {
                2 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                3 => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                _ => text.into_bytes(),
            };
            (path, bytes)
        },
    )
}

fn open(path: &str, bytes: &[u8]) -> Document {
    Document::parse(path, Source::decode(bytes).unwrap()).unwrap()
}

fn pick(document: &Document, index: Index) -> Node<'_> {
    *index.get(&Vec::from_iter(document.root().descendants()))
}

fn ids(document: &Document) -> Vec<String> {
    document.root().descendants().map(Node::id).collect()
}

/// Pieces of fixtures and stray punctuation.
fn junk() -> impl Strategy<Value = String> {
    let cut =
        (select(FIXTURES), any::<Index>(), 0..120usize).prop_map(|((_, text), from, length)| {
            text.chars()
                .skip(from.index(text.len()))
                .take(length)
                .collect()
        });
    let marks = [
        "\n", "\n    ", "\t", " ", "é", "\r", "#", "//", "/*", "\"", "'''", "`", "{", "}", "(",
        "]", ",", ";", ":", "- ", "<", "{%", "@", "\\", "\u{a0}",
    ];
    prop::collection::vec(
        prop_oneof![cut, select(marks.to_vec()).prop_map(str::to_owned)],
        0..4,
    )
    .prop_map(|parts: Vec<String>| parts.concat())
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn any_bytes_are_saved_as_they_were(bytes in prop::collection::vec(prop_oneof![select(b"\r\n\xef\xbb\xbf\xfe\xff".to_vec()), any::<u8>()], 0..24)) {
        if let Ok(source) = Source::decode(&bytes) {
            prop_assert_eq!(source.encode(), bytes);
        }
    }

    #[test]
    fn every_id_finds_its_own_node_however_the_file_was_saved((path, bytes) in saved()) {
        let document = open(path, &bytes);
        for own in document.root().descendants() {
            prop_assert_eq!(node(&document, &own.id()), own);
        }
        let plain = parse(path, document.text());
        prop_assert_eq!(ids(&document), ids(&plain));
    }

    #[test]
    fn writing_a_node_back_changes_no_byte((path, bytes) in saved(), index: Index, with_margin: bool) {
        let document = open(path, &bytes);
        let node = pick(&document, index);
        let snippet = format!("{}{}", if with_margin { node.margin() } else { "" }, node.source());
        let edited = document.apply(&[Edit::Update { node, snippet: &snippet }]).unwrap();
        prop_assert_eq!(edited.document.source().encode(), bytes);
        prop_assert_eq!(edited.outcomes[0].id.clone(), Some(node.id()));
    }

    #[test]
    fn insert_then_delete_restores_the_bytes((path, bytes) in saved(), at: Index, copied: Index, side in select(vec![Side::Before, Side::After, Side::Start, Side::End])) {
        let document = open(path, &bytes);
        let beside = pick(&document, at);
        let is_member = |node: &Node| !matches!(node.role(), Role::Clause | Role::Text) && node.parent() == beside.parent();
        let siblings = Vec::from_iter(document.root().descendants().filter(is_member));
        prop_assume!(!siblings.is_empty());
        let original = *copied.get(&siblings);
        // A copy under another name, since most languages allow a key only once.
        let renamed = |name: &str| original.source().replacen(name.rsplit(['#', '.']).next().unwrap(), "fresh", 1);
        let snippet = format!("{}{}", original.margin(), original.name().map_or(original.source().to_owned(), renamed));
        let place = Place { side, node: if matches!(side, Side::Start | Side::End) { beside.parent().unwrap() } else { beside } };
        let inserted = document.apply(&[Edit::Insert { place, snippet: &snippet }]);
        prop_assume!(inserted.is_ok());
        let inserted = inserted.unwrap();
        let copy = node(&inserted.document, inserted.outcomes[0].id.as_ref().unwrap());
        // A heading takes in what follows it, and text joins the text beside it.
        prop_assume!(copy.source().split_whitespace().eq(snippet.split_whitespace()));
        let restored = inserted.document.apply(&[Edit::Delete { node: copy }]).unwrap().document;
        prop_assert_eq!(restored.text(), document.text(), "{:?} {:?}", place, snippet);
        prop_assert_eq!(restored.source().encode(), bytes);
    }

    #[test]
    fn a_mutated_file_has_ids_that_find_their_nodes(
        (path, text) in select(FIXTURES),
        mutations in prop::collection::vec((any::<Index>(), 0..20usize, junk()), 1..6),
    ) {
        let mut text = text.to_owned();
        for (at, length, junk) in mutations {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), &junk);
        }
        let document = parse(path, &text);
        document.syntax_errors();
        for own in document.root().descendants() {
            prop_assert_eq!(node(&document, &own.id()), own);
        }
    }

    #[test]
    fn no_edit_panics_or_breaks_a_file(
        (path, text) in select(FIXTURES),
        damage in prop::option::weighted(0.3, (any::<Index>(), junk())),
        edits in prop::collection::vec((0..8, any::<Index>(), junk(), any::<Index>(), 0..40usize), 1..4),
    ) {
        let mut text = text.to_owned();
        if let Some((at, junk)) = damage {
            text.insert_str(text.floor_char_boundary(at.index(text.len())), &junk);
        }
        let document = parse(path, &text);
        prop_assume!(document.root().children().next().is_some());
        let edits = edits.iter().map(|(kind, index, snippet, from, length)| {
            let node = pick(&document, *index);
            let source = node.source();
            let from = source.floor_char_boundary(from.index(source.len().max(1)));
            let old_text = &source[from..source.floor_char_boundary(from + length)];
            match [Side::Start, Side::End, Side::Before, Side::After].get(*kind as usize) {
                Some(&side) => Edit::Insert { place: Place { side, node }, snippet },
                None if *kind == 4 => Edit::Update { node, snippet },
                None if *kind == 5 => Edit::Replace { node, old_text, snippet },
                None => Edit::Delete { node },
            }
        });
        if let Ok(edited) = document.apply(&Vec::from_iter(edits)) {
            let fresh = Document::parse(path, edited.document.source().clone()).unwrap();
            prop_assert_eq!(ids(&edited.document), ids(&fresh));
            prop_assert!(fresh.syntax_errors().is_empty() || !document.syntax_errors().is_empty());
            for id in edited.outcomes.iter().filter_map(|it| it.id.as_ref()).filter(|id| *id != path) {
                prop_assert_eq!(&node(&fresh, id).id(), id);
            }
        }
    }
}
