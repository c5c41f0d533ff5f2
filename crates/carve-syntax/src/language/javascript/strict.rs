//! The verdict of oxc, on JavaScript and on TypeScript.

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;

use crate::check::Problem;

/// Valid as a module or as a script is valid.
pub fn check(text: &str, dialect: SourceType) -> Vec<Problem> {
    let as_module = check_as(text, dialect.with_module(true));
    if as_module.is_empty() {
        return as_module;
    }
    let first = |problems: &[Problem]| {
        problems
            .iter()
            .map(|it| it.range.start)
            .min()
            .unwrap_or(usize::MAX)
    };
    let as_script = check_as(text, dialect.with_commonjs(true));
    if first(&as_script) > first(&as_module) {
        as_script
    } else {
        as_module
    }
}

fn check_as(text: &str, source_type: SourceType) -> Vec<Problem> {
    let allocator = Allocator::default();
    let options = ParseOptions {
        allow_return_outside_function: !source_type.is_module(),
        ..ParseOptions::default()
    };
    let parsed = Parser::new(&allocator, text, source_type)
        .with_options(options)
        .parse();
    let is_about_names = !parsed.diagnostics.has_errors();
    let diagnostics = match is_about_names {
        true => {
            SemanticBuilder::new()
                .with_check_syntax_error(true)
                .build(&parsed.program)
                .diagnostics
        }
        false => parsed.diagnostics,
    };
    let problems = diagnostics.errors().map(|error| {
        // Earlier labels point back at an opening bracket or a first declaration.
        let label = error.labels.iter().max_by_key(|label| label.offset());
        let range = label.map_or(0..0, |it| {
            it.offset() as usize..(it.offset() + it.len()) as usize
        });
        let problem = Problem::new(range, error);
        let needs_context = [
            "is not defined",
            "must be declared",
            "implementation is missing",
        ]
        .iter()
        .any(|it| problem.message.contains(it));
        Problem {
            is_about_names,
            needs_context,
            ..problem
        }
    });
    problems.collect()
}
