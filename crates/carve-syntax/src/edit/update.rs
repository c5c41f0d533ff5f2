//! Replacing a node.
//!
//! ```text
//! # Jars on the shelf.          # Jars on the shelf.
//! @property                     @property
//! def size(self):          →    def size(self):
//!     return 0                      return len(self.jars)
//! ```
//!
//! The snippet had neither a comment nor a decorator, so both stay.

use super::fit::{self, Origin, Slot};
use super::fitted::Fitted;
use super::frame::Frame;
use super::plan::{Plan, Written};
use super::{EditError, governed, leads};
use crate::language::Role;
use crate::limit::Limit;
use crate::lines;
use crate::node::Node;
use crate::splice::Splice;

pub(super) fn plan(node: Node, snippet: &str) -> Result<Plan, EditError> {
    if node.role() == Role::File {
        return Ok(Plan::fragment(
            node,
            node.range(),
            with_same_ending(node.source(), snippet),
        ));
    }
    let snippet = fit::trim(snippet);
    if snippet.trim_start_matches(lines::is_indent) == node.source() {
        return Ok(Plan::fragment(node, node.range(), node.source().to_owned()));
    }
    let text = node.document.text();
    let fit_at = |indent: String| {
        let frame = match node.membership() {
            Some((body, _)) => Frame::for_members(body, &indent),
            None => Frame::for_range(node.document, node.range()),
        };
        let old = &text[node.comment_start()..node.range().end];
        let slot = Slot {
            frame,
            indent,
            unit: node.indent_unit(),
            old,
            origin: Origin::Unknown,
        };
        slot.fit(snippet).map(|fitted| (slot, fitted))
    };
    let (mut slot, mut fitted) = fit_at(node.indent())?;
    if let Some(export) = export_for_bare_value(node, &fitted) {
        let mut plan = plan(node, &format!("{export}{}", fitted.text))?;
        plan.written.iter_mut().for_each(|it| it.kept.export = true);
        return Ok(plan);
    }
    let Some((body, position)) = node.membership() else {
        if let Some(plan) = governed::update(node, &fitted.text)? {
            return Ok(plan);
        }
        let hides_code = fitted.ends_in_line_comment() && !lines::ends_line(text, node.range().end);
        let new = if hides_code {
            format!("{}\n{}", fitted.text, slot.indent)
        } else {
            fitted.text
        };
        return Ok(Plan::fragment(node, node.range(), new));
    };
    let mut splices = Vec::new();
    if let Some(unfold) = body.unfold() {
        let (own_slot, on_own_line) = fit_at(body.indent())?;
        if on_own_line.needs_own_line() {
            (slot, fitted) = (own_slot, on_own_line);
            splices.push(unfold);
        }
    }

    let mut member = fitted.as_members_of(body, body.missing_terminator(node).is_none())?;
    let kept = leads::keep(node, &fitted, &mut member.code);
    let mut range = node.range();
    if fitted.starts_with_comment() {
        let is_repeated = fitted
            .text
            .starts_with(text[node.comment_start()..range.start].trim_end());
        range.start = if is_repeated {
            node.comment_start()
        } else {
            node.owned_start()
        };
    }
    let mut new = member.with("");
    if !member.comments.is_empty() {
        // The snippet's last comment replaces the old one, and must not hide a comma or code.
        let tail = node.tail();
        let separator = tail
            .separator
            .filter(|&at| at < tail.end)
            .map_or("", |at| &text[at..=at]);
        (new, range.end) = (member.with(separator), tail.end);
        if fitted.ends_in_line_comment() && !lines::ends_line(text, range.end) {
            range.end = lines::skip_space(text, range.end);
            new = format!("{new}\n{}", slot.indent);
        }
    }

    let mut code = 0..member.code.len();
    if let Some(comment) = node.tail().comment.filter(|_| member.comments.is_empty())
        && let Some(lifted) =
            lift_comment(&slot, &fitted, &text[node.range().end..comment.end], &new)?
    {
        (code.end, range.end) = (lifted.len(), comment.end);
        new = lifted;
    }

    let written = Written::new(code, slot.frame, node.source(), node.depth());
    let written = Written {
        name: node.name().map(str::to_owned),
        kept,
        ..written
    };
    let written = written.between(&fitted, body.around(position).0, body.member(position + 1));
    splices.push(Splice::replace(range, new));
    Ok(Plan {
        splices,
        written: Some(written),
        successor: None,
    })
}

/// Moves the comment that ended the old node to the first line of the `new` one, if at the end it
/// would be part of a block scalar or spoil the end of a here-document.
fn lift_comment(
    slot: &Slot,
    fitted: &Fitted,
    comment: &str,
    new: &str,
) -> Result<Option<String>, Limit> {
    let Some((first, rest)) = new.split_once('\n') else {
        return Ok(None);
    };
    let holds_comment = |text: String, end: usize| {
        let probe = Fitted::new(&slot.frame, text)?;
        Ok(probe.comment_at(end - 1).is_some() && probe.errors() <= fitted.errors())
    };
    if holds_comment(format!("{new}{comment}"), new.len() + comment.len())? {
        return Ok(None);
    }
    let lifted = format!("{first}{comment}\n{rest}");
    Ok(Some(
        match holds_comment(lifted.clone(), first.len() + comment.len())? {
            true => lifted,
            false => format!(
                "{}\n{}{new}",
                comment.trim_start_matches([' ', '\t', ';']),
                slot.indent
            ),
        },
    ))
}

/// A whole file keeps its final newline, or its lack of one.
fn with_same_ending(old: &str, new: &str) -> String {
    match (old.ends_with('\n'), new.ends_with('\n')) {
        _ if old.is_empty() || new.is_empty() => new.to_owned(),
        (true, false) => format!("{new}\n"),
        (false, true) => new.trim_end_matches('\n').to_owned(),
        _ => new.to_owned(),
    }
}

/// The `export default` that names `old`, with its margin, if the snippet is only a new value.
fn export_for_bare_value(old: Node, fitted: &Fitted) -> Option<String> {
    let export = &old.document.text()[old.own_entry()?.export.range()];
    let (keyword, name) = export.trim_end().split_once(' ')?;
    let is_bare = !fitted.starts_with_comment()
        && !fitted
            .text
            .lines()
            .any(|line| line.trim_start().starts_with(keyword))
        && fitted.nodes().iter().all(|new| new.name().is_none());
    (old.name() == Some(name) && is_bare).then(|| format!("{}{export}", old.indent()))
}
