//! A tree-sitter grammar for Jinja2 and Django templates. The README describes the tree.

use tree_sitter_language::LanguageFn;

// SAFETY: parser.c defines this function with this signature.
#[expect(unsafe_code)]
unsafe extern "C" {
    fn tree_sitter_jinja() -> *const ();
}

/// The `jinja` grammar.
#[expect(unsafe_code)]
// SAFETY: the tree-sitter CLI generated the function, which returns a static language.
pub const LANGUAGE: LanguageFn = unsafe { LanguageFn::from_raw(tree_sitter_jinja) };
