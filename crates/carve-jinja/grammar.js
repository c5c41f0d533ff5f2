// @ts-check
// The scanner decides what each tag is and announces it with an empty `_at_*` token.

const OPERATORS = ["==", "!=", "<=", ">=", "**", "//", ..."!#$%&()*+,-./:;<=>?@[\\]^`|~"];

/**
 * @param {GrammarSymbols<string>} $
 * @param {Rule} marker
 * @param {Rule[]} name
 */
const tag = ($, marker, ...name) =>
  seq(
    marker,
    alias($._tag_open, "{%"),
    field("keyword", $.tag_name),
    ...name,
    repeat($._token),
    choice(alias($._tag_close, "%}"), seq($._unclosed_tag, $._resume)),
  );

/** @param {GrammarSymbols<string>} $ */
const name = ($) => field("name", alias($._name, $.identifier));

/**
 * @param {GrammarSymbols<string>} $
 * @param {Rule} start
 */
const statement = ($, start) =>
  seq(
    start,
    optional(choice($.body, $.raw_text)),
    repeat($.branch),
    choice($.end_tag, seq($._unclosed_statement, $._resume)),
  );

module.exports = grammar({
  name: "jinja",

  // In the order of `enum Token` in scanner.c.
  externals: ($) => [
    $._survey,
    $.text,
    $.raw_text,
    $.comment,
    $._at_tag,
    $._at_start,
    $._at_block,
    $._at_macro,
    $._at_branch,
    $._at_end,
    $._tag_open,
    $._tag_close,
    $._output_open,
    $._output_close,
    $.tag_name,
    $._name,
    $._cut,
    $._resume,
    $._absent,
    $._stray,
    $.decoy,
  ],

  extras: () => [/[ \t-\r]/],

  rules: {
    source_file: ($) => seq($._survey, repeat($._content)),
    body: ($) => repeat1($._content),
    _content: ($) =>
      choice($.text, $.output, $.comment, $.tag, $.block_statement, $.macro_statement, $.paired_statement),

    block_statement: ($) => statement($, alias($._block_tag, $.start_tag)),
    macro_statement: ($) => statement($, alias($._macro_tag, $.start_tag)),
    paired_statement: ($) => statement($, $.start_tag),
    branch: ($) => seq($.branch_tag, optional($.body)),

    tag: ($) => tag($, $._at_tag),
    start_tag: ($) => tag($, $._at_start, optional(name($))),
    _block_tag: ($) => tag($, $._at_block, name($)),
    _macro_tag: ($) => tag($, $._at_macro, name($)),
    branch_tag: ($) => tag($, $._at_branch),
    end_tag: ($) => tag($, $._at_end, optional(name($))),

    output: ($) =>
      seq(
        alias($._output_open, "{{"),
        repeat($._token),
        choice(alias($._output_close, "}}"), seq($._unclosed_output, $._resume)),
      ),

    // The scanner never sends the second token, so the parser inserts it as MISSING.
    _unclosed_statement: ($) => seq($._cut, alias($._absent, $.end_tag)),
    _unclosed_tag: ($) => seq($._cut, alias($._tag_close, "%}")),
    _unclosed_output: ($) => seq($._cut, alias($._output_close, "}}")),

    // Braces nest so that `}}` inside a dict does not close an output.
    _token: ($) =>
      choice($.identifier, $.string, $.number, ...OPERATORS, $._symbol, seq("{", repeat($._token), "}")),
    _tag_close: () => /[-+]?%\}/,
    _output_close: () => /-?\}\}/,
    identifier: () => /[_\p{XID_Start}]\p{XID_Continue}*/u,
    string: () => /"([^"\\]|\\(.|\n))*"|'([^'\\]|\\(.|\n))*'/,
    number: () => /0[box][\da-f_]+|\d[\d_]*(\.\d[\d_]*)?(e[-+]?\d+)?/i,
    // Custom Django tags may take anything, so no character is an error.
    _symbol: () => /[^ -~\t-\r]/,
  },
});
