//! A replacement, and filling in its variables.

use std::ops::Range;

use carve_syntax::Document;
use carve_workspace::{Error, Result};

use super::compile::VARIABLE;
use super::pattern::{Found, Pattern};

pub(super) struct Template(String);

/// The indentation of the line that holds `offset`.
fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

impl Template {
    pub fn new(text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        Self(match text.trim() {
            line if !line.contains('\n') => line.to_owned(),
            _ => text.trim_end().trim_start_matches('\n').to_owned(),
        })
    }

    pub fn has_lines(&self) -> bool {
        self.0.contains('\n')
    }

    /// A variable that captures nothing would silently delete code.
    pub fn check(&self, pattern: &Pattern) -> Result<()> {
        let mut variables = VARIABLE.find_iter(&self.0).map(|it| it.as_str());
        match variables.find(|it| !pattern.defines(it.trim_start_matches('$'))) {
            Some(unknown) => Err(Error::invalid(
                "replacement",
                format!("The pattern captures no {unknown}. Name it in the pattern too."),
            )),
            None => Ok(()),
        }
    }

    /// With several lines, the result is indented as the template is. With one, as the file is.
    pub fn fill(&self, document: &Document, found: &Found) -> String {
        let filled = VARIABLE.replace_all(&self.0, |variable: &regex::Captures| {
            let (variable, mut captures) = (variable.get_match(), found.captures.iter());
            let name = variable.as_str().trim_start_matches('$');
            let indent = match self.has_lines() {
                true => indent_at(&self.0, variable.start()),
                false => indent_at(document.text(), found.range.start),
            };
            (captures.find(|(own, _)| own == name)).map_or(String::new(), |(_, range)| {
                indented(document, range.clone(), indent)
            })
        });
        filled.into_owned()
    }
}

/// The text of `range`, as if its first line had this indentation.
fn indented(document: &Document, range: Range<usize>, indent: &str) -> String {
    let old = indent_at(document.text(), range.start);
    let (mut moved, mut offset) = (String::new(), range.start);
    for line in document.text()[range.clone()].split_inclusive('\n') {
        let stays = offset == range.start || line == "\n" || document.is_verbatim_after(offset - 1);
        match line.strip_prefix(old).filter(|_| !stays) {
            Some(rest) => moved.extend([indent, rest]),
            None => moved.push_str(line),
        }
        offset += line.len();
    }
    moved
}
