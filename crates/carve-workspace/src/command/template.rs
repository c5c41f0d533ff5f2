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
        let (mut pieces, mut quote, mut is_escaped, mut rest) = (Vec::new(), None, false, text);
        while let Some(c) = rest.chars().next() {
            let is_name = |name: &&str| {
                name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                    && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            };
            let name = rest
                .strip_prefix('{')
                .and_then(|it| Some(it.split_once('}')?.0))
                .filter(is_name);
            if let Some(name) =
                name.filter(|_| !is_escaped && !matches!(pieces.last(), Some(Piece::Script('$'))))
            {
                pieces.push(Piece::Placeholder(name.to_owned(), quote));
                rest = &rest[name.len() + 2..];
                continue;
            }
            match (c, quote) {
                _ if is_escaped => {}
                ('\'' | '"', None) => quote = Some(c),
                _ if Some(c) == quote => quote = None,
                _ => {}
            }
            is_escaped = !is_escaped && c == '\\' && quote != Some('\'');
            pieces.push(Piece::Script(c));
            rest = &rest[if rest.starts_with("{{") || rest.starts_with("}}") {
                2
            } else {
                c.len_utf8()
            }..];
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
                    shlex::split(value).ok_or_else(|| refuse("has a quote that is never closed"))?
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
