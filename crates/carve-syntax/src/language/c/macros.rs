//! Macros that stand where the grammar allows no name.
//!
//! Their definitions are out of sight, so they are told by their spelling and their company:
//!
//! ```text
//! SHOP_API int weigh(void) NOTHROW;      more names than a declaration has room for
//! FOR_EACH(jar, shelf) { … }             a call with a block
//! va_arg(list, char *)                   a type as an argument
//! ```

use std::ops::Range;

use super::lexer::{Kind, Token};
use super::words::{Word, likeness, word};
use crate::language::{Hidden, Veil};

/// Words in the names of macros that are no part of the declaration below them.
const STANDALONE: &[&str] = &[
    "BEGIN",
    "END",
    "PUSH",
    "POP",
    "PRAGMA",
    "DIAGNOSTIC",
    "WARNING",
    "WARNINGS",
    "NAMESPACE",
    "DECLARE",
    "DEFINE",
    "IMPLEMENT",
    "DISALLOW",
    "GENERATED",
    "OBJECT",
    "GADGET",
    "PROPERTY",
    "HEAD",
];

/// Words in the names of macros that say something about the declaration below them.
const ATTRIBUTES: &[&str] = &[
    "API",
    "EXPORT",
    "PUBLIC",
    "ATTR",
    "ATTRIBUTE",
    "DEPRECATED",
    "TARGET",
    "ALIGN",
    "ALIGNED",
    "PRINTF",
    "FORMAT",
    "NONNULL",
    "SANITIZE",
    "AVAILABLE",
    "TEMPLATE",
];

/// More words in a row than this are no declaration.
const LONGEST_RUN: usize = 32;

/// What the grammar sees of a macro that a block follows.
const LOOP: &str = "if(1)";

/// `tokens` holds no directive that is hidden.
pub(super) fn veils(text: &str, tokens: &[Token]) -> Vec<Veil> {
    let mut scan = Scan {
        text,
        tokens,
        words: tokens.iter().copied().map(word).collect(),
        partners: partners(tokens),
        veils: Vec::new(),
        hidden_from: Vec::from_iter(0..=tokens.len()),
        braces: Vec::new(),
        opens_type: false,
    };
    let mut at = 0;
    while at < tokens.len() {
        at = scan.step(at);
    }
    scan.veils
}

/// For each bracket, the index of the other of its pair. For anything else, its own.
fn partners(tokens: &[Token]) -> Vec<usize> {
    let mut partners = Vec::from_iter(0..tokens.len());
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let opening: &[u8] = match token.kind {
            Kind::Mark(b'(' | b'{') => {
                open.push(at);
                continue;
            }
            Kind::Mark(b')') => b"(",
            Kind::Mark(b'}') => b"{",
            _ => continue,
        };
        if let Some(other) = open.pop_if(|other| tokens[*other].is_any(opening)) {
            partners.swap(at, other);
        }
    }
    partners
}

struct Scan<'t> {
    text: &'t str,
    tokens: &'t [Token<'t>],
    words: Vec<Word>,
    partners: Vec<usize>,
    veils: Vec<Veil>,
    /// For each index, where the run of hidden tokens starts that ends there.
    hidden_from: Vec<usize>,
    /// For each open brace, whether it holds statements.
    braces: Vec<bool>,
    /// Whether the next brace is that of a `struct` or the like.
    opens_type: bool,
}

impl Scan<'_> {
    fn is_local(&self) -> bool {
        self.braces.last() == Some(&true)
    }

    fn is_at(&self, at: usize, marks: &[u8]) -> bool {
        self.tokens.get(at).is_some_and(|it| it.is_any(marks))
    }

    fn word_at(&self, at: usize) -> Word {
        self.words.get(at).copied().unwrap_or(Word::Other)
    }

    fn is_macro(&self, at: usize) -> bool {
        self.word_at(at) == Word::Name && likeness(self.tokens[at].text) > 0
    }

    /// The index after the word at `at` and its arguments, if it has any.
    fn after_call(&self, at: usize) -> usize {
        match self.is_at(at + 1, b"(") && self.partners[at + 1] > at + 1 {
            true => self.partners[at + 1] + 1,
            false => at + 1,
        }
    }

    /// The index of the last token before `at` that the grammar sees.
    fn before(&self, at: usize) -> Option<usize> {
        self.hidden_from[at].checked_sub(1)
    }

    fn starts_member(&self, at: usize) -> bool {
        self.before(at).is_none_or(|before| {
            let is_label = || {
                let label = self.tokens[before.saturating_sub(1)].text;
                self.is_local()
                    || matches!(
                        label,
                        "public" | "private" | "protected" | "signals" | "slots"
                    )
            };
            self.tokens[before].kind == Kind::Directive
                || self.is_at(before, b";{}")
                || matches!(self.tokens[before].text, "do" | "else")
                || self.is_at(before, b":") && is_label()
        })
    }

    /// The line breaks between the token at `at` and the one before it.
    fn breaks_before(&self, at: usize) -> usize {
        let end = self.tokens.get(at).map_or(self.text.len(), |it| it.start);
        self.text[self.tokens[at - 1].end()..end]
            .matches('\n')
            .count()
    }

    fn hide(&mut self, tokens: Range<usize>, shown: &'static str, leads: bool) {
        let range = self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end();
        if shown.is_empty() {
            self.hidden_from[tokens.end] = self.hidden_from[tokens.start];
        }
        let hides = if leads { Hidden::Lead } else { Hidden::Code };
        self.veils.push(Veil {
            range,
            shown,
            hides,
        });
    }

    /// Deals with the token at `at`, and returns the index of the next to look at.
    fn step(&mut self, at: usize) -> usize {
        match self.tokens[at].kind {
            Kind::Mark(b'{') => {
                let is_type = std::mem::take(&mut self.opens_type);
                self.braces
                    .push(!is_type && (self.is_local() || self.follows(at, b")")));
                at + 1
            }
            Kind::Mark(b'}') => {
                self.braces.pop();
                at + 1
            }
            Kind::Word
                if self.word_at(at) == Word::Modifier
                    && self.follows(at, b")")
                    && !self.opens_declaration(at) =>
            {
                at + 1
            }
            Kind::Word if self.word_at(at) != Word::Other => self
                .after_parameters(at)
                .or_else(|| self.as_member(at))
                .unwrap_or_else(|| self.declaration(at)),
            Kind::Mark(b'(') if self.is_local() => {
                self.odd_arguments(at);
                at + 1
            }
            // `16 KB`
            Kind::Literal if self.is_unit(at + 1) => {
                self.hide(at + 1..at + 2, "", false);
                at + 2
            }
            _ => at + 1,
        }
    }

    fn is_unit(&self, at: usize) -> bool {
        self.tokens[at - 1]
            .text
            .starts_with(|c: char| c.is_ascii_digit())
            && self.word_at(at) == Word::Name
            && self.breaks_before(at) == 0
            && !self.tokens[at].text.contains(char::is_lowercase)
    }

    /// Whether one of `marks` comes before `at`, words like `const` aside.
    fn follows(&self, at: usize, marks: &[u8]) -> bool {
        let mut earlier = std::iter::successors(self.before(at), |&at| self.before(at)).take(8);
        earlier
            .find(|&at| self.word_at(at) != Word::Modifier)
            .is_some_and(|at| self.is_at(at, marks))
    }

    /// `NOTHROW` in `void run() const NOTHROW;`.
    fn after_parameters(&mut self, at: usize) -> Option<usize> {
        let end = self.after_call(at);
        let ends_header =
            self.is_at(end, b";{=:") || self.is_macro(end) || self.word_at(end) == Word::Modifier;
        let is_it = !self.is_local() && self.is_macro(at) && ends_header && self.follows(at, b")]");
        is_it.then(|| self.hide(at..end, "", false))?;
        Some(end)
    }

    /// The head of a loop, like `FOR_EACH(jar, shelf)`.
    fn as_loop(&mut self, at: usize) -> Option<usize> {
        let (name, end) = (self.tokens[at].text, self.after_call(at));
        let has_arguments = end > at + 1;
        let has_body = match self.tokens.get(end)?.kind {
            Kind::Mark(b'{') => has_arguments || self.is_macro(at),
            Kind::Word => has_arguments && (name.contains("each") || name.contains("EACH")),
            _ => false,
        };
        let has_room = self.tokens[end - 1].end() - self.tokens[at].start >= LOOP.len();
        (has_body && has_room && self.is_local()).then(|| self.hide(at..end, LOOP, false))?;
        Some(end)
    }

    /// A macro that makes a declaration of its arguments, like `MOCK_METHOD(void, run, ());`.
    fn as_declaration(&mut self, at: usize) -> Option<usize> {
        let end = self.after_call(at);
        let is_function = self.braces.is_empty() && self.is_at(end, b"{");
        // In a class, `URL(int size);` is a constructor.
        let least = if is_function { 2 } else { 3 };
        if self.is_local()
            || likeness(self.tokens[at].text) < least
            || end == at + 1
            || !self.is_at(end, b";{")
        {
            return None;
        }
        if is_function {
            self.hide(at..at + 1, "a b", false);
        }
        if end > at + 3 {
            self.hide(at + 2..end - 1, "", false);
        }
        Some(end)
    }

    /// A macro with no `;` after it, which ends its line or its block.
    fn as_line(&mut self, at: usize) -> Option<usize> {
        let (name, end) = (self.tokens[at].text, self.after_call(at));
        let next = self.tokens.get(end).copied();
        let is_over = next.is_none_or(|it| match it.kind {
            Kind::Mark(b'}') => end > at + 1 || self.is_local(),
            Kind::Word if it.text == "while" => true,
            Kind::Word | Kind::Directive | Kind::Mark(b'[' | b'~') => self.breaks_before(end) > 0,
            Kind::Mark(_) | Kind::Literal => false,
        });
        if !self.is_macro(at) || !is_over {
            return None;
        }
        let is_above_words = self.word_at(end) != Word::Other;
        let is_above_declaration =
            is_above_words || next.is_some_and(|it| matches!(it.text, "template" | "[" | "~"));
        let has_word = |words: &[&str]| name.split('_').any(|part| words.contains(&part));
        let stands_alone = !is_above_declaration
            || next.is_some_and(|it| it.text == name)
            || self.breaks_before(end) > 1
            || has_word(STANDALONE)
            // A call is more often a member of its own, unless the one below has no other type.
            || end > at + 1 && !has_word(ATTRIBUTES) && !self.is_at(end + 1, b"(");
        match (self.is_local(), stands_alone) {
            (true, _) if end > at + 1 => {
                self.hide(at..end - 1, "0", false);
                self.hide(end - 1..end, ";", false);
            }
            (true, _) | (_, true) => self.hide(at..end, "", false),
            // It may be the type of the declaration below.
            _ if is_above_words => return None,
            _ => self.hide(at..end, "", true),
        }
        Some(end)
    }

    /// A macro with which a member starts.
    fn as_member(&mut self, at: usize) -> Option<usize> {
        if self.word_at(at) != Word::Name || !self.starts_member(at) {
            return None;
        }
        self.as_loop(at)
            .or_else(|| self.as_declaration(at))
            .or_else(|| self.as_line(at))
    }

    /// Hides the macros for which the words from `start` on leave no room.
    fn declaration(&mut self, start: usize) -> usize {
        let starts_member = self.starts_member(start);
        // Each word, with its arguments if more words follow those.
        let mut words = Vec::new();
        let mut end = start;
        while self.word_at(end) != Word::Other && words.len() < LONGEST_RUN {
            let after = self.after_call(end);
            let is_attribute = self.is_macro(end)
                && self.word_at(after) != Word::Other
                && self.opens_declaration(after);
            let next = if is_attribute { after } else { end + 1 };
            words.push(end..next);
            end = next;
        }
        if words.len() < 2 && !self.is_at(end, b"~") {
            return end;
        }

        let sort = |word: &Range<usize>| self.word_at(word.start);
        let keyword = words
            .iter()
            .position(|it| matches!(sort(it), Word::Type | Word::Tag));
        let is_tagged = keyword.is_some_and(|at| sort(&words[at]) == Word::Tag);
        // After `>` comes a name if that ended a type, and a type if it ended `template <…>`.
        let ends_type = |at| self.is_at(at, b"*&") || self.is_at(at, b">") && !self.is_macro(start);
        let continues_type = self.before(start).is_some_and(ends_type);
        let room_for_type =
            is_tagged || keyword.is_none() && !continues_type && !self.is_at(end, b"~");
        let opens_type = is_tagged && self.is_at(end, b"{:");
        let room = usize::from(room_for_type) + usize::from(!opens_type && !self.name_follows(end));

        let names = (0..words.len()).filter(|&at| sort(&words[at]) == Word::Name);
        let (mut extra, mut names): (Vec<_>, Vec<_>) =
            names.partition(|&at| keyword.is_some_and(|it| at < it));
        let likeness_at = |at: usize| {
            let name = self.tokens[words[at].start].text;
            // `local int run(…)` can be nothing but a macro, however it is spelled.
            let is_prefix =
                at == 0 && starts_member && !self.is_local() && self.breaks_before(start + 1) == 0;
            likeness(name).max(u8::from(is_prefix))
        };
        names.sort_by_key(|&at| std::cmp::Reverse(likeness_at(at)));
        extra.extend(&names[..names.len().saturating_sub(room)]);
        extra.retain(|&at| likeness_at(at) > 0);

        self.opens_type = opens_type;
        let mut leads = starts_member;
        for (at, word) in words.iter().enumerate() {
            let is_last = word.end == end;
            leads &= extra.contains(&at);
            if extra.contains(&at) {
                let after = if is_last {
                    self.after_call(word.start)
                } else {
                    word.end
                };
                end = end.max(after);
                self.hide(word.start..after, "", leads);
            } else if word.len() > 1 {
                self.hide(word.start + 1..word.end, "", false);
            }
        }
        end
    }

    /// Whether the words from `at` on name something, and do not only end a function's header.
    fn opens_declaration(&self, mut at: usize) -> bool {
        for _ in 0..LONGEST_RUN {
            if self.word_at(at) != Word::Modifier && !self.is_macro(at) {
                break;
            }
            at = if self.is_macro(at) {
                self.after_call(at)
            } else {
                at + 1
            };
        }
        self.word_at(at) != Word::Other || self.is_at(at, b"*&")
    }

    /// Whether the declared name is still to come at `at`: after a `*`, or in brackets.
    fn name_follows(&self, at: usize) -> bool {
        let is_bracketed = self.is_at(at, b"(") && self.is_at(self.partners[at] + 1, b"(");
        is_bracketed
            || self.is_at(at, b"*&<~")
            || self.tokens.get(at).is_some_and(|it| it.text == "operator")
    }

    /// Hides the arguments that are no expressions, in the call whose `(` is at `open`.
    fn odd_arguments(&mut self, open: usize) {
        let before = open.saturating_sub(2);
        let is_declared = self.word_at(before) != Word::Other
            || self.is_at(before, b"*&") && self.is_at(self.partners[open] + 1, b"{");
        if self.word_at(open - 1) != Word::Name || is_declared && !self.is_macro(open - 1) {
            return;
        }
        let mut start = open + 1;
        while start < self.partners[open] {
            let mut end = start;
            while end < self.partners[open] && !self.is_at(end, b",") {
                end = self.partners[end].max(end) + 1;
            }
            if start < end && self.is_no_expression(start..end, self.is_macro(open - 1)) {
                self.hide(start..end, "0", false);
            }
            start = end + 1;
        }
    }

    /// Whether an argument is a type or an operator, or else, if it is a macro's, statements.
    fn is_no_expression(&self, tokens: Range<usize>, of_macro: bool) -> bool {
        let Range { start, end } = tokens;
        let is_word = |at| self.word_at(at) != Word::Other;
        let is_type = is_word(start)
            && tokens.clone().all(|at| is_word(at) || self.is_at(at, b"*"))
            && (self.is_at(end - 1, b"*")
                || self.word_at(start) != Word::Name
                || self.is_macro(start) && is_word(start + 1));
        let is_statement =
            self.is_at(end - 1, b";") || self.is_at(start, b"{") && self.is_at(end - 2, b";}");
        is_type
            || tokens.clone().all(|at| self.is_at(at, b"+-*/%<>=!&|^"))
            || of_macro && is_statement
    }
}
