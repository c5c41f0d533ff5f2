//! YAML.

use std::collections::HashSet;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle};

use super::*;
use crate::check::Problem;
use crate::limit::{Limit, NESTING_LIMIT};
use crate::lines::LineIndex;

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
        Container::list(&["flow_mapping", "flow_sequence"], Role::Item),
    ],
    transparent: &["block_node", "block_mapping", "block_sequence"],
    labels: &[("block_sequence_item", "item"), ("flow_node", "item")],
    // A scalar's indentation is not part of its value, and must keep up with its key's.
    interior: |node, _| node.kind().ends_with("_scalar").then_some(Interior::Moves),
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

/// The grammar counts lines in 16 bits, and aborts the process on deep indentation.
fn screen(text: &str) -> Result<bool, Limit> {
    let mut columns: Vec<usize> = Vec::new();
    let mut lines = 0;
    for line in text.lines() {
        lines += 1;
        let content = line.trim_start();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let indent = line.len() - content.len();
        columns.truncate(columns.partition_point(|&column| column < indent));
        columns.push(indent);
        let mut rest = content;
        while let Some(after) = rest
            .strip_prefix(['-', '?', ':'])
            .filter(|it| it.starts_with([' ', '\t']))
        {
            rest = after.trim_start();
            columns.push(line.len() - rest.len());
        }
        if columns.len() > NESTING_LIMIT {
            return Err(Limit::Nesting);
        }
    }
    Ok(lines < i16::MAX as usize)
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
