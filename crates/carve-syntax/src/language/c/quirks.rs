//! Standard C and C++ that the grammars misread.

use super::lexer::{Kind, Token};
use crate::language::Veil;

pub(super) fn veils<'t>(tokens: &'t [Token]) -> impl Iterator<Item = Veil> + 't {
    (0..tokens.len()).filter_map(|at| at_start(&tokens[at..]))
}

fn at_start(tokens: &[Token]) -> Option<Veil> {
    use Kind::{Directive, Mark, Word};
    let kind = |at: usize| tokens.get(at).map(|it| it.kind);
    let over = |first: usize, last: usize| tokens[first].start..tokens[last].end();
    let (range, shown) = match (tokens[0].kind, kind(1)?) {
        // A default argument of `{}`.
        (Mark(b'='), Mark(b'{')) if kind(2)? == Mark(b'}') && tokens.get(3)?.is_any(b",)") => {
            (over(1, 2), "0")
        }
        // `new Jar*[n]`
        (Mark(b'*'), Mark(b'[')) => (over(0, 0), ""),
        // `jar->*field`
        (Mark(b'-'), Mark(b'>')) if kind(2)? == Mark(b'*') => (over(0, 2), "+"),
        // `int Jar::*field`
        (Word, Mark(b':')) if kind(2)? == Mark(b':') && kind(3)? == Mark(b'*') => (over(0, 3), "*"),
        // Qt's labels and its `emit`.
        (Word, Mark(b':'))
            if matches!(tokens[0].text, "signals" | "Q_SIGNALS") && kind(2)? == Word =>
        {
            (over(0, 0), "public")
        }
        (Word, Word)
            if matches!(tokens[1].text, "slots" | "Q_SLOTS")
                && tokens[0].text.starts_with('p')
                && kind(2)? == Mark(b':') =>
        {
            (over(1, 1), "")
        }
        (Word, Word) if matches!(tokens[0].text, "emit" | "Q_EMIT") => (over(0, 0), "!"),
        // `#if __has_include(<jar.h>)`
        (Directive, _) if tokens[0].text.contains("__has_") => {
            let (keyword, _) = tokens[0]
                .text
                .split_once("if ")
                .filter(|(it, _)| !it.contains("def"))?;
            (tokens[0].start + keyword.len()..tokens[0].end(), "if 1")
        }
        _ => return None,
    };
    Some(Veil::new(range, shown))
}
