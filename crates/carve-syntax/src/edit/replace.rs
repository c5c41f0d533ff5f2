//! Replacing a fragment of a node, given its old text.
//!
//! The snippet is fitted like any other, except that where the quote of the old text shows how its
//! author indents, the snippet is read the same way.

use std::ops::Range;

use super::EditError;
use super::fit::{Origin, Slot};
use super::fitted::Fitted;
use super::frame::Frame;
use super::indent::{self, Line};
use super::plan::Plan;
use super::quote::{self, Quoted};
use crate::language::Interior;
use crate::limit::Limit;
use crate::lines;
use crate::node::Node;

pub(super) fn plan<'s>(
    node: Node,
    mut quote: &'s str,
    mut snippet: &'s str,
) -> Result<Plan, EditError> {
    let text = node.document.text();
    let Quoted {
        mut range,
        is_exact,
    } = quote::locate(node, quote)?;
    // A quote of whole lines is about those lines, and not about the indentation of the next.
    let ends_with_break = |it: &'s str| {
        if is_exact {
            it
        } else {
            it.trim_end_matches(lines::is_indent)
        }
        .strip_suffix('\n')
    };
    if let Some(lines) = ends_with_break(quote).filter(|it| !it.trim().is_empty()) {
        (quote, snippet) = (lines, ends_with_break(snippet).unwrap_or(snippet));
        range.end = lines::line_start(text, range.end) - 1;
    }

    if !lines::starts_line(text, range.start) || lines::line_at(quote, 0).trim().is_empty() {
        // Within a line, white space at the start of the snippet is content.
        let (space, rest) = snippet.split_at(lines::indent_of(snippet).len());
        let new = match rest.contains('\n') {
            true => format!(
                "{space}{}",
                slot(node, &range, quote, is_exact).fit(rest)?.text
            ),
            false => snippet.to_owned(),
        };
        return Ok(Plan::fragment(node, range, new));
    }
    if snippet.is_empty() && lines::ends_line(text, range.end) {
        return Ok(Plan::fragment(
            node,
            lines::whole_lines(text, range),
            String::new(),
        ));
    }

    let line_start = lines::line_start(text, range.start);
    range.start = line_start + lines::indent_at(text, line_start).len();
    let slot = slot(node, &range, quote, is_exact);
    let (quote_indent, snippet_indent) = (lines::indent_of(quote), lines::indent_of(snippet));
    let only_reindents = quote
        .split('\n')
        .map(str::trim)
        .eq(snippet.split('\n').map(str::trim));
    if only_reindents && quote_indent != snippet_indent
        || !quote_indent.is_empty() && !snippet_indent.is_empty()
    {
        let range = line_start..range.end;
        let as_quoted = shift_like_quote(&slot, quote, snippet)?;
        let is_sound = || {
            Ok::<_, Limit>(
                Fitted::new(
                    &Frame::for_range(node.document, range.clone()),
                    as_quoted.clone(),
                )?
                .errors()
                    == 0,
            )
        };
        if only_reindents
            || quote_indent == snippet_indent
            || is_sound()?
            || slot.fit(snippet)?.errors() > 0
        {
            return Ok(Plan::fragment(node, range, as_quoted));
        }
    }
    let new = match snippet.contains('\n') {
        true if only_reindents
            && is_exact
            && quote.contains('\n')
            && quote_indent == snippet_indent =>
        {
            snippet.to_owned()
        }
        true => slot.fit(snippet)?.text,
        false => snippet[snippet_indent.len()..].to_owned(),
    };
    Ok(Plan::fragment(node, range, new))
}

fn slot<'d>(node: Node<'d>, range: &Range<usize>, quote: &str, is_exact: bool) -> Slot<'d> {
    let (document, text) = (node.document, node.document.text());
    let (old, indent) = (&text[range.clone()], lines::indent_at(text, range.start));
    let syntax = document.syntax();
    let breaks = old.match_indices('\n').map(|(at, _)| range.start + at);
    let moves_strings = breaks.zip(quote.split('\n').skip(1)).any(|(at, quoted)| {
        let is_moved =
            !quoted.trim().is_empty() && lines::indent_of(quoted) != lines::indent_at(text, at + 1);
        is_moved && syntax.interior_after(text, at) == Interior::Verbatim
    });
    let origin = match is_exact {
        true if quote.contains('\n') => Origin::QuotedExactly,
        false if moves_strings => Origin::QuotedWithStringsMoved,
        _ => Origin::Unknown,
    };
    let holder = document.node_around(range.clone());
    let is_tabbed = indent.starts_with('\t') && holder.language().indent.is_some();
    let unit = if is_tabbed {
        Some("\t")
    } else {
        holder.indent_unit()
    };
    Slot {
        frame: Frame::for_range(document, range.clone()),
        indent: indent.to_owned(),
        unit,
        old,
        origin,
    }
}

/// The snippet, first line included, moved by whatever takes the quote to the text in the file.
fn shift_like_quote(slot: &Slot, quote: &str, snippet: &str) -> Result<String, Limit> {
    let mut lines = Line::split(quote);
    let quote_length = lines.len();
    if lines[0].indent == slot.indent {
        return Ok(snippet.to_owned());
    }
    lines.extend(Line::split(snippet));
    slot.read_interiors(&mut lines[quote_length..])?;
    if let Some(unit) = slot.unit {
        indent::restyle(&mut lines, unit);
    }
    let (quoted, actual) = (&lines[0].indent, &slot.indent);
    let shared = quoted
        .bytes()
        .rev()
        .zip(actual.bytes().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let (from, to) = (
        &quoted[..quoted.len() - shared],
        &actual[..actual.len() - shared],
    );
    Ok(Vec::from_iter(
        lines[quote_length..]
            .iter()
            .map(|line| line.shifted(from, to)),
    )
    .join("\n"))
}
