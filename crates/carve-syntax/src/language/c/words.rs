//! What the spelling of a word says about its part in a declaration.

use super::lexer::{Kind, Token};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    /// A type of the language's own, like `int`.
    Type,
    /// Makes a type of the name after it, like `struct`.
    Tag,
    /// A keyword that may stand anywhere in a declaration, like `static`.
    Modifier,
    /// Any other keyword, or no word at all.
    Other,
    Name,
}

pub(super) fn word(token: Token) -> Word {
    match token.text {
        _ if token.kind != Kind::Word => Word::Other,
        "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned"
        | "bool" | "auto" => Word::Type,
        "struct" | "union" | "enum" | "class" | "typename" | "namespace" => Word::Tag,
        "static" | "extern" | "const" | "volatile" | "inline" | "register" | "restrict"
        | "typedef" | "virtual" | "explicit" | "friend" | "mutable" | "constexpr" | "consteval"
        | "constinit" | "thread_local" | "final" | "override" | "noexcept" | "__inline"
        | "__inline__" | "__restrict" | "__restrict__" | "__extension__" => Word::Modifier,
        "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "return"
        | "goto" | "break" | "continue" | "sizeof" | "new" | "delete" | "throw" | "try"
        | "catch" | "using" | "template" | "operator" | "public" | "private" | "protected"
        | "decltype" | "requires" | "concept" | "and" | "or" | "not" | "co_await" | "co_return"
        | "co_yield" | "alignas" | "alignof" | "offsetof" | "typeof" | "static_assert"
        | "_Generic" | "asm" | "__asm" | "__asm__" | "__volatile__" | "__try" | "__except"
        | "__finally" => Word::Other,
        name if name.ends_with("::operator") => Word::Other,
        _ => Word::Name,
    }
}

/// How much `name` is spelled like a macro. 0 is not at all.
pub(super) fn likeness(name: &str) -> u8 {
    let is_capital = |part: &str| {
        !part.bytes().any(|it| it.is_ascii_lowercase())
            && part.bytes().any(|it| it.is_ascii_uppercase())
    };
    let ends_capital = || {
        name.rsplit_once('_')
            .is_some_and(|(_, last)| last.len() > 2 && is_capital(last))
    };
    let is_reserved = || {
        name.starts_with("__") || name.starts_with('_') && name[1..].starts_with(char::is_uppercase)
    };
    match name.len() {
        ..3 => 0,
        _ if is_capital(name) => 2 + u8::from(name.contains('_')),
        _ => u8::from(is_reserved() || ends_capital()),
    }
}
