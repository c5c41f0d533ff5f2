//! YAML.

use std::collections::HashSet;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle};

use super::*;
use crate::check::Problem;
use crate::limit::{Limit, NESTING_LIMIT};
use crate::lines::{self, LineIndex};

static GRAMMAR: Grammar = Grammar::new(tree_sitter_yaml::LANGUAGE);

pub(super) static LANGUAGE: Language = Language {
    name: "yaml",
    extensions: &["yaml", "yml"],
    grammar: Some(&GRAMMAR),
    definitions: &[Definition {
        name: |node, text| key_from(node.child_by_field_name("key"), text),
        ..Definition::new(&["block_mapping_pair", "flow_pair"], Role::Key)
    }],
    containers: &[
        Container {
            kinds: &["stream"],
            member: Role::Item,
            when: |node, _| {
                node.children(&mut node.walk())
                    .filter(|it| it.kind() == "document")
                    .count()
                    > 1
            },
            ..Container::WHOLE
        },
        Container {
            kinds: &["document"],
            header: &["---", "yaml_directive", "tag_directive", "anchor", "tag"],
            until: &["..."],
            shape: Shape::Flat,
            ..BLOCK
        },
        Container {
            kinds: &["block_mapping_pair"],
            open: &[":"],
            ..BLOCK
        },
        Container {
            kinds: &["block_sequence_item"],
            open: &["-"],
            ..BLOCK
        },
        Container {
            opens_up: false,
            ..Container::list(&["flow_mapping", "flow_sequence"], Role::Item)
        },
    ],
    transparent: &["block_node", "block_mapping", "block_sequence"],
    comment_mark: Some(b'#'),
    labels: &[("block_sequence_item", "item"), ("flow_node", "item")],
    // A scalar's indentation is not part of its value, and must keep up with its key's.
    interior: |node, _| node.kind().ends_with("_scalar").then_some(Interior::Moves),
    takes_blank_lines: |node, text| {
        let header = || text_of(node, text).split_ascii_whitespace().next();
        node.kind() == "block_scalar" && header().is_some_and(|it| it.contains('+'))
    },
    screen,
    check: Check::Strict(check),
    ..Language::BASE
};

const BLOCK: Container = Container {
    header: &["anchor", "tag"],
    only: &["block_mapping_pair", "block_sequence_item"],
    shape: Shape::Hanging,
    member: Role::Item,
    ..Container::WHOLE
};

/// A little under the number of open blocks that the grammar has room for.
const GRAMMAR_LEVELS: usize = 240;

/// The grammar counts lines in 16 bits, and aborts the process on deep indentation.
fn screen(text: &str) -> Result<bool, Limit> {
    // A list that is flush with its key is a level of its own, so it counts half a column further.
    let level =
        |line: &str, rest: &str| 2 * (line.len() - rest.len()) + usize::from(rest.starts_with('-'));
    let mut columns: Vec<usize> = Vec::new();
    let mut lines = 0;
    for line in text.trim_start_matches('\u{feff}').split(['\n', '\r']) {
        lines += 1;
        let content = line.trim_start_matches(lines::is_indent);
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let indent = level(line, content);
        columns.truncate(columns.partition_point(|&column| column < indent));
        columns.push(indent);
        let mut rest = content;
        while let Some(after) = rest
            .strip_prefix(['-', '?', ':'])
            .filter(|it| it.starts_with([' ', '\t']))
        {
            rest = after.trim_start_matches(lines::is_indent);
            columns.push(level(line, rest));
        }
        if columns.len() > NESTING_LIMIT {
            return Err(Limit::Nesting);
        }
    }
    Ok(lines <= i16::MAX as usize
        && (!could_nest_in_error(text)
            || check(text)
                .iter()
                .all(|it| it.is_about_names && !it.needs_context)))
}

/// While it recovers from an error, the grammar may open a level at any indicator and close none.
fn could_nest_in_error(text: &str) -> bool {
    let mut levels = HashSet::new();
    for line in text.split(['\n', '\r']) {
        let indent = lines::indent_of(line).len();
        for at in memchr::memchr3_iter(b'-', b'?', b':', line.as_bytes()) {
            if line
                .as_bytes()
                .get(at + 1)
                .is_none_or(u8::is_ascii_whitespace)
            {
                levels.extend([(indent, false), (at, line[at..].starts_with('-'))]);
            }
        }
    }
    levels.len() > GRAMMAR_LEVELS
}

/// The keys seen in an open mapping, and whether a key comes next.
struct Mapping {
    keys: HashSet<(String, bool)>,
    at_key: bool,
}

/// The standard wants the `]` that ends a list indented past its key. No parser in use does.
fn check(text: &str) -> Vec<Problem> {
    let problems = check_as(text, text);
    let is_closing = |rest: &str| rest.trim_start_matches(' ').starts_with([']', '}']);
    if !problems
        .last()
        .and_then(|last| text.get(last.range.start..))
        .is_some_and(is_closing)
    {
        return problems;
    }
    let lines = text
        .split_inclusive('\n')
        .map(|line| format!("{:1$}{line}", "", if is_closing(line) { 4 } else { 0 }));
    check_as(text, &String::from_iter(lines))
}

/// `spaced` is `text` with other indentation.
fn check_as(text: &str, spaced: &str) -> Vec<Problem> {
    let offset = |lines: &LineIndex, at: &Marker| {
        let start = lines
            .start_of(at.line().saturating_sub(1))
            .unwrap_or(text.len());
        start
            + text[start..]
                .chars()
                .take(at.col())
                .take_while(|&c| c != '\n')
                .map(char::len_utf8)
                .sum::<usize>()
    };
    let lines = LineIndex::new(text);
    let mut problems = Vec::new();
    let mut open: Vec<Option<Mapping>> = Vec::new();
    for event in Parser::new_from_str(spaced) {
        let (event, span) = match event {
            Ok(event) => event,
            Err(error) => {
                let at = offset(&lines, error.marker());
                let needs_context = error.info().contains("unknown anchor");
                problems.push(Problem {
                    needs_context,
                    is_about_names: needs_context,
                    ..Problem::new(at..at + 1, error.info())
                });
                break;
            }
        };
        let starts_node = matches!(
            event,
            Event::Scalar(..)
                | Event::Alias(_)
                | Event::MappingStart(..)
                | Event::SequenceStart(..)
        );
        if starts_node && let Some(Some(mapping)) = open.last_mut() {
            if let (true, Event::Scalar(key, style, ..)) = (mapping.at_key, &event) {
                // `1` and `"1"` are different keys, while `a` and `"a"` are the same.
                let is_number = *style == ScalarStyle::Plain && key.parse::<f64>().is_ok();
                if key != "<<" && !mapping.keys.insert((key.to_string(), is_number)) {
                    let range = offset(&lines, &span.start)..offset(&lines, &span.end);
                    let problem = Problem::new(range, format!("duplicate key `{key}`"));
                    problems.push(Problem {
                        is_about_names: true,
                        ..problem
                    });
                }
            }
            mapping.at_key = !mapping.at_key;
        }
        match event {
            Event::MappingStart(..) => open.push(Some(Mapping {
                keys: HashSet::new(),
                at_key: true,
            })),
            Event::SequenceStart(..) => open.push(None),
            Event::MappingEnd | Event::SequenceEnd => drop(open.pop()),
            _ => {}
        }
    }
    problems
}
