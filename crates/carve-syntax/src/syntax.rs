//! The syntax trees of a text: one for the file, and one for each script or style inside it.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};
use std::time::Instant;

use tree_sitter::{InputEdit, Node, ParseOptions, Parser, Tree};

use crate::language::{Hidden, Interior, Language, Loaded, Veil};
use crate::limit::{Limit, TIME_LIMIT, TREE_DEPTH_LIMIT};
use crate::lines::LineIndex;
use crate::splice::Splice;

/// Room for a recursive walk of the deepest tree allowed. Only the pages in use cost memory.
/// A thread with a smaller stack is lent one for each parse, which costs two system calls.
pub const DEEP_STACK: usize = 128 << 20;

pub(crate) fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(DEEP_STACK / 2, DEEP_STACK, work)
}

/// Empty for text that has no grammar. Otherwise the file's layer comes first.
#[derive(Default)]
pub(crate) struct Syntax {
    pub layers: Vec<Layer>,
}

pub(crate) struct Layer {
    pub language: &'static Language,
    pub rules: &'static Loaded,
    pub range: Range<usize>,
    veils: Vec<Veil>,
    /// The tree of the text as it is, but for its veils.
    pub plain: Tree,
    /// The tree of the masked text, if the plain one is wrong.
    masked: Option<Tree>,
}

impl Layer {
    /// The root of the tree that best shows the structure.
    pub fn root(&self) -> Node<'_> {
        self.masked.as_ref().unwrap_or(&self.plain).root_node()
    }

    /// The veil over the byte at `offset`.
    pub fn veil_at(&self, offset: usize) -> Option<&Veil> {
        let next = self.veils.partition_point(|it| it.range.end <= offset);
        self.veils.get(next).filter(|it| it.range.start <= offset)
    }

    fn parse(
        language: &'static Language,
        text: &str,
        range: tree_sitter::Range,
        old: Option<&Tree>,
    ) -> Result<Option<Self>, Limit> {
        let bytes = range.start_byte..range.end_byte;
        let Some(rules) = language.loaded() else {
            return Ok(None);
        };
        if !(language.screen)(&text[bytes.clone()])? {
            return Ok(None);
        }
        let mut parser = Parser::new();
        let included = (bytes.len() < text.len()).then_some(range);
        if parser.set_language(&rules.grammar).is_err()
            || parser.set_included_ranges(included.as_slice()).is_err()
        {
            return Ok(None);
        }
        let is_padded = language.needs_final_newline && !text.ends_with('\n');
        let veils = (language.veils)(text);
        let seen = veiled(text, &veils);
        let old = old.filter(|_| !is_padded && veils.is_empty());
        let mut run = |text: &[u8], old| match is_padded {
            true => run_with_final_newline(&mut parser, text),
            false => run(&mut parser, text, old),
        };
        let mut plain = run(&seen, old)?;
        // Error recovery depends on history, and IDs must depend on the text alone.
        if old.is_some() && plain.root_node().has_error() {
            plain = run(&seen, None)?;
        }
        let mut masked = None;
        let root = plain.root_node();
        if let Some(mask) = language
            .mask
            .filter(|_| root.has_error() || (language.is_misread)(root))
        {
            let mut copy = seen[..bytes.end].to_vec();
            mask(&text[bytes.clone()], &mut copy[bytes.clone()]);
            masked = Some(run(&copy, None)?);
        }
        Ok(Some(Self {
            language,
            rules,
            range: bytes,
            veils,
            plain,
            masked,
        }))
    }
}

fn veiled<'t>(text: &'t str, veils: &[Veil]) -> Cow<'t, [u8]> {
    let mut seen = Cow::from(text.as_bytes());
    veils.iter().for_each(|veil| veil.draw(seen.to_mut()));
    seen
}

fn run(parser: &mut Parser, text: &[u8], old: Option<&Tree>) -> Result<Tree, Limit> {
    let deadline = Instant::now() + TIME_LIMIT;
    let mut on_progress = |_: &_| match Instant::now() < deadline {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let options = ParseOptions::new().progress_callback(&mut on_progress);
    let mut read = |offset: usize, _| text.get(offset..).unwrap_or_default();
    let tree = parser
        .parse_with_options(&mut read, old, Some(options))
        .ok_or(Limit::Time)?;
    match is_too_deep(tree.root_node()) {
        true => Err(Limit::TreeDepth),
        false => Ok(tree),
    }
}

/// The tree that `text` would have with a final newline, cut back to its real length.
fn run_with_final_newline(parser: &mut Parser, text: &[u8]) -> Result<Tree, Limit> {
    let mut tree = run(parser, &[text, b"\n"].concat(), None)?;
    let row = memchr::memchr_iter(b'\n', text).count();
    let column = text.len() - memchr::memrchr(b'\n', text).map_or(0, |at| at + 1);
    let position = tree_sitter::Point::new(row, column);
    tree.edit(&InputEdit {
        start_byte: text.len(),
        old_end_byte: text.len() + 1,
        new_end_byte: text.len(),
        start_position: position,
        old_end_position: tree_sitter::Point::new(row + 1, 0),
        new_end_position: position,
    });
    Ok(tree)
}

fn is_too_deep(root: Node) -> bool {
    let mut pending = vec![(root, 0)];
    while let Some((node, mut depth)) = pending.pop() {
        // Brackets that never close lie side by side in an error, yet a strict parser nests them.
        if node.is_error() {
            let is_opening = |it: &Node| !it.is_named() && !matches!(it.kind(), "," | ";");
            depth += node.children(&mut node.walk()).filter(is_opening).count();
        }
        if depth > TREE_DEPTH_LIMIT {
            return true;
        }
        let could_be = |child: &Node| depth + child.descendant_count() > TREE_DEPTH_LIMIT;
        pending.extend(
            node.children(&mut node.walk())
                .filter(could_be)
                .map(|child| (child, depth + 1)),
        );
    }
    false
}

/// Calls `visit` on each node, parents first. It says whether to go on into the children.
pub(crate) fn walk<'t>(root: Node<'t>, mut visit: impl FnMut(Node<'t>) -> bool) {
    let mut cursor = root.walk();
    loop {
        if visit(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}

impl Syntax {
    /// `old` is the file's earlier tree, already told of the edit.
    pub fn parse(
        language: &'static Language,
        text: &str,
        old: Option<&Tree>,
    ) -> Result<Self, Limit> {
        let origin = tree_sitter::Point::default();
        let whole = tree_sitter::Range {
            start_byte: 0,
            end_byte: text.len(),
            start_point: origin,
            end_point: origin,
        };
        let Some(host) = Layer::parse(language, text, whole, old)? else {
            return Ok(Self::default());
        };
        let mut embedded = Vec::new();
        if let Some(find) = language.embedded {
            walk(host.root(), |node| {
                embedded.extend(find(node, text).map(|(language, code)| (language, code.range())));
                true
            });
        }
        let mut layers = vec![host];
        for (language, range) in embedded {
            layers.extend(Layer::parse(language, text, range, None)?);
        }
        Ok(Self { layers })
    }

    /// The file's tree, ready to speed up the parse of the spliced text.
    pub fn edited_tree(&self, lines: &LineIndex, splices: &[Splice]) -> Option<Tree> {
        // An edit can lift a veil far from it, and the tree would not know.
        let layer = self.layers.first().filter(|it| it.veils.is_empty())?;
        let mut tree = layer.plain.clone();
        let point = |offset| {
            let point = lines.point(offset);
            tree_sitter::Point::new(point.row, point.column)
        };
        // From the end, so that the offsets still to come stay true.
        for Splice { range, text } in splices.iter().rev() {
            let start = point(range.start);
            let added = LineIndex::new(text).point(text.len());
            let carried = if added.row == 0 { start.column } else { 0 };
            tree.edit(&InputEdit {
                start_byte: range.start,
                old_end_byte: range.end,
                new_end_byte: range.start + text.len(),
                start_position: start,
                old_end_position: point(range.end),
                new_end_position: tree_sitter::Point::new(
                    start.row + added.row,
                    carried + added.column,
                ),
            });
        }
        Some(tree)
    }

    pub fn has_errors(&self) -> bool {
        self.layers.iter().any(|layer| layer.root().has_error())
    }

    /// The innermost layer that holds the byte at `offset`.
    pub fn layer_at(&self, offset: usize) -> Option<&Layer> {
        self.layers
            .iter()
            .rfind(|layer| layer.range.contains(&offset))
    }

    /// The nodes that hold the byte at `offset`, outermost first, in its innermost layer.
    pub fn path_to(&self, offset: usize) -> impl Iterator<Item = (&Layer, Node<'_>)> {
        self.layer_at(offset).into_iter().flat_map(move |layer| {
            let mut cursor = layer.root().walk();
            std::iter::from_fn(move || {
                cursor.goto_first_child_for_byte(offset)?;
                Some((layer, cursor.node())).filter(|(_, node)| node.start_byte() <= offset)
            })
        })
    }

    /// The statement without braces that starts at `offset`, and the end of the header above it.
    pub fn governed_at(&self, offset: usize) -> Option<(Node<'_>, Node<'_>)> {
        let (layer, node) = self
            .path_to(offset)
            .find(|(_, it)| it.start_byte() == offset)?;
        let rule = layer.rules.rule(node);
        let is_block = node
            .child(0)
            .is_some_and(|it| matches!(it.kind(), "{" | ":"));
        if !node.is_named()
            || rule.comment
            || rule.clause
            || is_block
            || !layer.language.governors.contains(&node.parent()?.kind())
        {
            return None;
        }
        let header = std::iter::successors(node.prev_sibling(), Node::prev_sibling)
            .find(|it| !layer.rules.rule(*it).comment)?;
        let last = header.children(&mut header.walk()).last().unwrap_or(header);
        matches!(last.kind(), ")" | "else" | "do" | ":").then_some((node, header))
    }

    /// The comment that holds the byte at `offset`.
    pub fn comment_at(&self, offset: usize) -> Option<Range<usize>> {
        let veil = self.layer_at(offset)?.veil_at(offset);
        if let Some(veil) = veil.filter(|it| it.hides == Hidden::Comment) {
            return Some(veil.range.clone());
        }
        let comment = self
            .path_to(offset)
            .find(|(layer, node)| layer.rules.rule(*node).comment);
        // Some grammars count the line break after a comment as part of it.
        let (layer, node) = comment?;
        let ends_with_break =
            node.end_position().column == 0 && node.end_byte() > layer.range.start;
        Some(node.start_byte()..node.end_byte() - usize::from(ends_with_break))
            .filter(|comment| comment.contains(&offset))
    }

    /// Whether the blank lines after the code that ends at `end` are data, as after YAML's `|+`.
    pub fn takes_blank_lines(&self, text: &str, end: usize) -> bool {
        self.path_to(end.saturating_sub(1))
            .any(|(layer, node)| (layer.language.takes_blank_lines)(node, text))
    }

    /// What the line that follows the break at `offset` is part of.
    pub fn interior_after(&self, text: &str, offset: usize) -> Interior {
        // The tree does not show the strings under a veil.
        let may_be_string = |veil: &Veil| {
            let (before, after) = (
                &text[veil.range.start..offset],
                &text[offset..veil.range.end],
            );
            (before.ends_with('\\') || before.contains("R\"")) && after.contains('"')
        };
        if self.layer_at(offset).is_some_and(|layer| {
            (layer.language.is_preformatted)(text, offset)
                || layer.veil_at(offset).is_some_and(may_be_string)
        }) {
            return Interior::Verbatim;
        }
        let around = self
            .path_to(offset)
            .filter(|(_, node)| node.end_byte() > offset + 1);
        let mut interiors = around.filter_map(|(layer, node)| {
            (layer.language.interior)(node, text).or_else(|| {
                match layer.language.strings.contains(&node.kind()) {
                    true => Some(Interior::Verbatim),
                    false => layer.rules.rule(node).comment.then_some(Interior::Moves),
                }
            })
        });
        let veiled_comment = || self.comment_at(offset).map(|_| Interior::Moves);
        interiors
            .next()
            .or_else(veiled_comment)
            .unwrap_or(Interior::Code)
    }
}
