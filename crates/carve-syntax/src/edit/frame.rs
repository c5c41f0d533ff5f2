//! The least of a file that a snippet needs around it to be parsed.
//!
//! A method, a JSON member or an `else` is not a file. To read one, take the file and drop every
//! member that does not lead to the snippet's place. For a method of `B`:
//!
//! ```text
//! import os
//! class A: …          class B(A):
//! class B(A):     →       SNIPPET
//!     def f(): …
//!     def g(): …
//! ```
//!
//! That is quick however long the file is, needs nothing from the language, and leaves out any
//! syntax errors elsewhere.

use std::ops::Range;

use super::body::Body;
use crate::document::Document;
use crate::language::Language;
use crate::limit::Limit;
use crate::lines;
use crate::node::Node;
use crate::source::Source;

#[derive(Clone)]
pub(super) struct Frame {
    pub language: &'static Language,
    pub before: String,
    after: String,
    /// The kind of the body's owner, if it has no text but its members: a Markdown list.
    pub bare_owner: Option<&'static str>,
}

impl Frame {
    /// For text that stands as the only members of `body`.
    pub fn for_members(body: Body, indent: &str) -> Self {
        let (text, inside) = (body.document.text(), body.inside());
        let mut frame = Self::around(body.owner(), body.language(), inside.clone());
        let owner = body.owner();
        frame.bare_owner =
            (owner.parent().is_some() && owner.range().start == inside.start).then(|| owner.kind());
        frame.before = format!("{}\n{indent}", frame.before);
        frame.after = format!("\n{}{}", lines::indent_at(text, inside.end), frame.after);
        frame
    }

    /// For text that replaces `range`.
    pub fn for_range(document: &Document, range: Range<usize>) -> Self {
        let syntax = document.syntax();
        let layer = syntax
            .layer_at(range.start)
            .filter(|layer| range.end <= layer.range.end);
        let language = layer.map_or(document.language(), |layer| layer.language);
        Self::around(document.node_around(range.clone()), language, range)
    }

    /// `range` is in `holder`, and in `language`.
    fn around(holder: Node, language: &'static Language, range: Range<usize>) -> Self {
        let text = holder.document.text();
        let mut same_language = holder
            .ancestors()
            .take_while(|node| node.language() == language);
        let (mut frame, outer) =
            match same_language.find_map(|node| Some((node, node.membership()?.0))) {
                Some((member, body)) => (Self::for_members(body, &member.indent()), member.range()),
                None => {
                    let syntax = holder.document.syntax();
                    let own = syntax
                        .layers
                        .iter()
                        .rfind(|it| it.language == language && it.range.start <= range.start);
                    let whole = own.map_or(0..text.len(), |layer| layer.range.clone());
                    (
                        Self {
                            language,
                            before: String::new(),
                            after: String::new(),
                            bare_owner: None,
                        },
                        whole,
                    )
                }
            };
        frame.bare_owner = None;
        frame
            .before
            .push_str(&text[outer.start.min(range.start)..range.start]);
        frame
            .after
            .insert_str(0, &text[range.end..outer.end.max(range.end)]);
        frame
    }

    pub fn parse(&self, text: &str) -> Result<Document, Limit> {
        Document::parse_as(
            self.language,
            "",
            Source::verbatim(format!("{}{text}{}", self.before, self.after)),
        )
    }
}
