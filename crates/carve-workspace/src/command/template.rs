//! A shell command with `{placeholders}`.
//!
//! Values never become part of the script. Each placeholder turns into references to the shell's
//! own arguments, so `pytest {args}` with `-k "a or b"; rm` runs as
//!
//! ```text
//! sh -c 'pytest "${1}" "${2}" "${3}"' sh -k 'a or b;' rm
//! ```

use std::path::Path;
use std::time::Duration;

use super::process::{self, Output};
use crate::error::{Error, Result};
use crate::task::Task;

/// The placeholder that is always one word.
const FILE: &str = "file";

#[derive(Debug, Clone)]
pub struct Template {
    text: String,
    pieces: Vec<Piece>,
}

#[derive(Debug, Clone)]
enum Piece {
    Script(char),
    /// With the quote that is open around it.
    Placeholder(String, Option<char>),
}

impl Template {
    /// `{{` and `}}` are braces. So is any that does not enclose a name, and the shell's `${NAME}`.
    pub fn parse(text: &str) -> Self {
        let is_name = |name: &&str| {
            name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let (mut pieces, mut is_escaped, mut rest) = (Vec::new(), false, text);
        // The quotes, `$(`, backticks and `${` that are open, innermost last.
        let mut open: Vec<char> = Vec::new();
        while let Some(c) = rest.chars().next() {
            let (innermost, after_dollar) = (
                open.last().copied(),
                matches!(pieces.last(), Some(Piece::Script('$'))),
            );
            let name = rest
                .strip_prefix('{')
                .and_then(|it| Some(it.split_once('}')?.0))
                .filter(is_name);
            if let Some(name) = name.filter(|_| !is_escaped && !after_dollar) {
                pieces.push(Piece::Placeholder(
                    name.to_owned(),
                    innermost.filter(|it| matches!(it, '"' | '\'')),
                ));
                rest = &rest[name.len() + 2..];
                continue;
            }
            let is_doubled =
                rest.starts_with("{{") || rest.starts_with("}}") && innermost != Some('{');
            match (innermost, c) {
                _ if is_escaped || is_doubled => {}
                (Some('('), ')') | (Some('{'), '}') => _ = open.pop(),
                (Some(quote @ ('\'' | '"' | '`')), _) if quote == c => _ = open.pop(),
                (Some('\''), _) | (Some('"'), '\'') => {}
                (_, '\'' | '"' | '`') | (Some('('), '(') => open.push(c),
                (_, '(' | '{') if after_dollar => open.push(c),
                _ => {}
            }
            is_escaped = !is_escaped && c == '\\' && innermost != Some('\'');
            pieces.push(Piece::Script(c));
            rest = &rest[if is_doubled { 2 } else { c.len_utf8() }..];
        }
        Self {
            text: text.to_owned(),
            pieces,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Each once, in order.
    pub fn placeholders(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for piece in &self.pieces {
            if let Piece::Placeholder(name, _) = piece
                && !names.contains(&name.as_str())
            {
                names.push(name);
            }
        }
        names
    }

    /// `{file}`, and any placeholder in quotes, is one word. Others are split as a shell would.
    pub fn run<'v>(
        &self,
        value_of: &dyn Fn(&str) -> Option<&'v str>,
        folder: &Path,
        limit: Duration,
        task: &Task,
    ) -> Result<Output> {
        let (mut script, mut words) = (String::new(), Vec::new());
        for piece in &self.pieces {
            let (name, quote) = match piece {
                Piece::Script(c) => {
                    script.push(*c);
                    continue;
                }
                Piece::Placeholder(name, quote) => (name, *quote),
            };
            let refuse = |problem: &str| Error::invalid(name.clone(), format!("{name} {problem}."));
            let value = value_of(name).ok_or_else(|| refuse("is required, as a string"))?;
            let own = match quote {
                _ if value.contains('\0') => return Err(refuse("cannot hold a NUL character")),
                None if name != FILE => {
                    split(value).ok_or_else(|| refuse("has a quote that is never closed"))?
                }
                _ => vec![value.to_owned()],
            };
            let references = (words.len() + 1..)
                .take(own.len())
                .map(|number| match quote {
                    None => format!("\"${{{number}}}\""),
                    Some('"') => format!("${{{number}}}"),
                    Some(_) => format!("'\"${{{number}}}\"'"),
                });
            script += &Vec::from_iter(references).join(" ");
            words.extend(own);
        }
        process::run(&script, &words, folder, limit, task).map_err(Error::io(&self.text))
    }
}

/// Like a shell, except that `#` starts no comment. The value holds no NUL.
fn split(value: &str) -> Option<Vec<String>> {
    Some(
        shlex::split(&value.replace('#', "\0"))?
            .iter()
            .map(|word| word.replace('\0', "#"))
            .collect(),
    )
}
