// Splits a template into text and tags, and decides which tags pair up.
//
// An unknown tag is a start tag if its end tag follows. To keep that linear, the first token
// surveys the file for the names that have an end tag at all; only those look ahead.
//
// The tokens stay grammatical even for a broken template, so that recovery has one outcome,
// the same in a fresh parse and an incremental one. A fault is reported in one of two ways:
// STRAY is valid nowhere and becomes an ERROR; CUT then RESUME leave a gap for a MISSING node.

#include "tree_sitter/parser.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum Token {
    SURVEY,
    TEXT,
    RAW_TEXT,
    COMMENT,
    AT_TAG,
    AT_START,
    AT_BLOCK,
    AT_MACRO,
    AT_BRANCH,
    AT_END,
    TAG_OPEN,
    TAG_CLOSE,
    OUTPUT_OPEN,
    OUTPUT_CLOSE,
    TAG_NAME,
    NAME,
    CUT,
    RESUME,
    ABSENT,
    STRAY,
    DECOY,
    NO_TOKEN,
};

enum {
    MAX_DEPTH = 200,
    MAX_END_NAMES = 48,
    // These three bound how many look-aheads can pass over the same byte.
    MAX_PENDING = 256,
    MAX_QUOTED_OPENERS = 256,
    MAX_FAILED_SEARCHES = 8,
    // Enough to exceed the cost difference at which tree-sitter drops a parse.
    MAX_DECOYS = 64,
};

// Names a tag: an index into KNOWN, or a hash with one of the two marks below.
typedef uint32_t Id;
#define CUSTOM_MARK 0x40000000u
// An open block is stored as the hash of its name, to check `{% endblock name %}`.
#define BLOCK_MARK 0x80000000u

enum { ELSE = 1, ELIF = 2, EMPTY = 4, PLURAL = 8, PLURALIZE = 16 };
enum { BLOCK, MACRO, SET, TRANS, VERBATIM, RAW, COMMENT_TAG };

static const struct {
    const char *name;
    uint8_t takes; // The branches allowed directly inside.
    uint8_t branch;
} KNOWN[] = {
    [BLOCK] = {"block", 0, 0},
    [MACRO] = {"macro", 0, 0},
    [SET] = {"set", 0, 0},
    [TRANS] = {"trans", PLURALIZE, 0},
    [VERBATIM] = {"verbatim", 0, 0},
    [RAW] = {"raw", 0, 0},
    [COMMENT_TAG] = {"comment", 0, 0},
    {"if", ELSE | ELIF, 0},
    {"for", ELSE | EMPTY, 0},
    {"ifchanged", ELSE, 0},
    {"ifequal", ELSE, 0},
    {"ifnotequal", ELSE, 0},
    {"blocktrans", PLURAL, 0},
    {"blocktranslate", PLURAL, 0},
    {"autoescape", 0, 0},
    {"cache", 0, 0},
    {"call", 0, 0},
    {"filter", 0, 0},
    {"language", 0, 0},
    {"localize", 0, 0},
    {"localtime", 0, 0},
    {"partialdef", 0, 0},
    {"spaceless", 0, 0},
    {"timezone", 0, 0},
    {"with", 0, 0},
    {"else", 0, ELSE},
    {"elif", 0, ELIF},
    {"empty", 0, EMPTY},
    {"plural", 0, PLURAL},
    {"pluralize", 0, PLURALIZE},
};

// What the next token is.
enum Phase {
    IN_SURVEY,
    IN_CONTENT, // Also the arguments of a sound tag, which the generated lexer reads.
    IN_OPENER,
    IN_KEYWORD,
    IN_LABEL,
    IN_MACRO_NAME,
    IN_BROKEN,
    IN_CLOSER,
    IN_STRAY,
    IN_RESUME,
    IN_RESUMED,
};

// Serialized as is, hence without padding.
typedef struct {
    uint32_t label; // Of the open `{% verbatim label %}`.
    uint8_t phase;
    uint8_t name_phase; // Follows the keyword, unless 0.
    uint8_t broken;     // The closer's token if the current tag is malformed, else 0.
    uint8_t raw;
    uint8_t decoys;
    uint8_t failed_searches;
    uint8_t depth;
    uint8_t end_count;
} Header;

typedef struct {
    Header h;
    Id open[MAX_DEPTH];
    Id ends[MAX_END_NAMES]; // When full, any name may have an end tag.
} Scanner;

_Static_assert(sizeof(Header) == 12, "padding would make equal states differ");
_Static_assert(sizeof(Scanner) <= TREE_SITTER_SERIALIZATION_BUFFER_SIZE, "the state must fit");

typedef struct {
    Id id;
    uint32_t label; // Hash of the name after block, macro or verbatim; 0 if there is none.
    bool has_keyword;
    bool overread; // The character after the keyword was consumed too.
    bool is_end;
    bool has_arguments;
    bool assigns; // Has `=` outside brackets.
    bool closed;
    int32_t next_opener; // Second character of an opener that was consumed, or 0.
} Tag;

// Characters

static void advance(TSLexer *lexer) { lexer->advance(lexer, false); }

static bool at_eof(TSLexer *lexer) { return lexer->lookahead == 0 && lexer->eof(lexer); }

static bool eat(TSLexer *lexer, int32_t c) {
    if (lexer->lookahead != c) return false;
    advance(lexer);
    return true;
}

static bool is_space(int32_t c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static bool is_letter(int32_t c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c > 0xA0;
}

static bool is_word(int32_t c) { return is_letter(c) || (c >= '0' && c <= '9'); }

// Whether `{` followed by `c` opens something.
static bool opens(int32_t c) { return c == '{' || c == '%' || c == '#'; }

static void pass_spaces(TSLexer *lexer, bool skip) {
    while (is_space(lexer->lookahead)) lexer->advance(lexer, skip);
}

static void pass_sign(TSLexer *lexer) {
    if (!eat(lexer, '-')) eat(lexer, '+');
}

// FNV-1a. Hashes let names of any length fit in the state.
#define HASH_START 2166136261u
static uint32_t mix(uint32_t hash, int32_t c) { return (hash ^ (uint32_t)c) * 16777619u; }

// Reading tags. `mark` is false when looking ahead, as the token's end must not move then.

static Tag read_keyword(TSLexer *lexer, bool mark) {
    Tag tag = {0};
    char text[16] = {0};
    size_t length = 0;
    uint32_t hash = HASH_START;
    // Component libraries write `{% #card %}` and `{% /card %}`.
    for (bool first = true;; first = false) {
        int32_t c = lexer->lookahead;
        bool joins = first ? c == '#' || c == '/' : c == '-' || c == '.';
        if (!joins && !is_word(c)) break;
        advance(lexer);
        tag.overread = joins && !is_letter(lexer->lookahead);
        if (tag.overread) break;
        if (mark) lexer->mark_end(lexer);
        tag.has_keyword = true;
        hash = mix(hash, c);
        if (length < sizeof text - 1) text[length++] = c < 128 ? (char)c : '?';
        if (length == 3 && !tag.is_end && !strcmp(text, "end") && is_word(lexer->lookahead)) {
            tag.is_end = true;
            if (eat(lexer, '_') && mark) lexer->mark_end(lexer);
            memset(text, 0, sizeof text);
            length = 0;
            hash = HASH_START;
        }
    }
    tag.id = (hash & ~BLOCK_MARK) | CUSTOM_MARK;
    for (Id id = 0; id < sizeof KNOWN / sizeof *KNOWN; id++) {
        if (KNOWN[id].name[0] == text[0] && !strcmp(KNOWN[id].name, text)) tag.id = id;
    }
    return tag;
}

// Django lets a block's name hold nearly anything. Returns its hash, or 0 if there is none.
static uint32_t read_label(TSLexer *lexer, bool word_only, bool mark) {
    uint32_t hash = 0;
    for (;;) {
        int32_t c = lexer->lookahead;
        if (word_only ? !is_word(c) : c <= ' ' || c == '%' || c == '{' || c == '}') return hash;
        advance(lexer);
        if ((c == '-' || c == '+') && lexer->lookahead == '%') return hash;
        if (mark) lexer->mark_end(lexer);
        hash = mix(hash, c) | BLOCK_MARK;
    }
}

// Reads through the closer. `closed` promises that the generated lexer accepts all of it.
static void read_arguments(TSLexer *lexer, Tag *tag, bool output) {
    size_t braces = 0, parentheses = 0, quoted_openers = 0;
    int32_t quote = 0;
    while (lexer->lookahead > 0) {
        int32_t c = lexer->lookahead;
        advance(lexer);
        if (quote) {
            if (c == quote) quote = 0;
            if (c == '\\' && lexer->lookahead > 0) {
                c = lexer->lookahead;
                advance(lexer);
            }
            if (c == '{' && opens(lexer->lookahead) && ++quoted_openers > MAX_QUOTED_OPENERS) return;
            continue;
        }
        switch (c) {
        case '"':
        case '\'': quote = c; break;
        case '(': parentheses++; break;
        case ')': parentheses -= parentheses > 0; break;
        case '=': tag->assigns |= parentheses == 0; break;
        case '{':
            if (opens(lexer->lookahead)) {
                tag->next_opener = lexer->lookahead;
                advance(lexer);
                return;
            }
            braces++;
            break;
        case '}':
            if (braces == 0) {
                tag->closed = output && eat(lexer, '}');
                return;
            }
            braces--;
            break;
        case '%':
            if (!output && eat(lexer, '}')) {
                tag->closed = braces == 0;
                return;
            }
            break;
        }
        tag->has_arguments |= !is_space(c) && c != '-' && c != '+';
    }
}

// Reads what follows `{%`, up to the arguments.
static Tag read_head(TSLexer *lexer) {
    pass_sign(lexer);
    pass_spaces(lexer, false);
    Tag tag = read_keyword(lexer, false);
    if (!tag.overread && (tag.id == BLOCK || tag.id == MACRO || tag.id == VERBATIM)) {
        pass_spaces(lexer, false);
        tag.label = read_label(lexer, tag.id == MACRO, false);
    }
    return tag;
}

static Tag read_tag(TSLexer *lexer) {
    Tag tag = read_head(lexer);
    read_arguments(lexer, &tag, false);
    return tag;
}

// Reads through the next opener and returns its second character, or 0 at the end of the file.
static int32_t find_opener(TSLexer *lexer) {
    while (!at_eof(lexer)) {
        bool brace = lexer->lookahead == '{';
        advance(lexer);
        int32_t c = lexer->lookahead;
        if (brace && opens(c)) {
            advance(lexer);
            return c;
        }
    }
    return 0;
}

static bool find_comment_end(TSLexer *lexer) {
    while (!at_eof(lexer)) {
        bool hash = lexer->lookahead == '#';
        advance(lexer);
        if (hash && eat(lexer, '}')) return true;
    }
    return false;
}

// Reads through the end tag of a raw section. With `mark`, the token ends before that tag.
static bool find_raw_end(TSLexer *lexer, Id id, uint32_t label, bool mark, bool *empty) {
    for (*empty = true; !at_eof(lexer); *empty = false) {
        if (lexer->lookahead != '{') {
            advance(lexer);
            continue;
        }
        if (mark) lexer->mark_end(lexer);
        advance(lexer);
        if (!eat(lexer, '%')) continue;
        Tag tag = read_head(lexer);
        if (!tag.is_end || tag.id != id || tag.label != label) continue;
        pass_spaces(lexer, false);
        pass_sign(lexer);
        if (eat(lexer, '%') && eat(lexer, '}')) return true;
    }
    return false;
}

// Pairing

static bool is_raw(Id id) { return id == VERBATIM || id == RAW || id == COMMENT_TAG; }

static uint8_t branch_of(Id id) { return id & CUSTOM_MARK ? 0 : KNOWN[id].branch; }

static Id id_of(Id entry) { return entry & BLOCK_MARK ? BLOCK : entry; }

// One more than the index of the last entry for `id`, or 0.
static unsigned find(const Id *entries, unsigned count, Id id) {
    while (count > 0 && id_of(entries[count - 1]) != id) count--;
    return count;
}

typedef enum { NEVER, MAYBE, ALWAYS } Pairs;

static Pairs pairs(const Scanner *s, const Tag *tag) {
    if (tag->id == SET) return tag->assigns ? NEVER : ALWAYS;
    if (branch_of(tag->id)) return NEVER;
    // `{% trans "x" %}` and `{% trans x %}` are whole in Django, but start tags in Jinja.
    bool unsure = tag->id == TRANS && tag->has_arguments && !tag->assigns;
    if (!unsure && !(tag->id & CUSTOM_MARK)) return ALWAYS;
    return s->h.end_count == MAX_END_NAMES || find(s->ends, s->h.end_count, tag->id) ? MAYBE : NEVER;
}

// Also collects names inside comments and strings: the list only filters look-aheads.
static void survey(Scanner *s, TSLexer *lexer) {
    while (!at_eof(lexer) && s->h.end_count < MAX_END_NAMES) {
        bool brace = lexer->lookahead == '{';
        advance(lexer);
        if (!brace || !eat(lexer, '%')) continue;
        Tag tag = read_head(lexer);
        bool optional = tag.id & CUSTOM_MARK || tag.id == TRANS;
        if (tag.is_end && optional && !find(s->ends, s->h.end_count, tag.id)) {
            s->ends[s->h.end_count++] = tag.id;
        }
    }
}

// Whether the tag just read has an end tag. Each end tag takes the nearest start tag of its name.
static bool end_follows(const Scanner *s, TSLexer *lexer, const Tag *start) {
    Id pending[MAX_PENDING];
    unsigned count = 0;
    pending[count++] = start->id;
    for (Tag tag = *start;;) {
        int32_t opener = tag.next_opener ? tag.next_opener : find_opener(lexer);
        tag = (Tag){0};
        if (opener == 0) return false;
        if (opener == '#') find_comment_end(lexer);
        if (opener == '{') read_arguments(lexer, &tag, true);
        if (opener == '%') tag = read_tag(lexer);
        if (!tag.has_keyword) continue;
        if (tag.is_end) {
            unsigned found = find(pending, count, tag.id);
            if (found == 1) return true;
            if (found) count = found - 1;
            else if (find(s->open, s->h.depth, tag.id)) return false;
        } else if (is_raw(tag.id)) {
            bool empty;
            if (tag.closed) find_raw_end(lexer, tag.id, tag.label, false, &empty);
        } else if (pairs(s, &tag) != NEVER) {
            if (count == MAX_PENDING) return false;
            pending[count++] = tag.id;
        }
    }
}

// Tokens

static enum Token emit(Scanner *s, enum Token token, enum Phase next) {
    s->h.phase = (uint8_t)next;
    return token;
}

// The token is still empty here; the next one covers the tag.
static enum Token stray(Scanner *s) { return emit(s, STRAY, IN_STRAY); }

// A comment or raw section never closed. After a few, the error takes the rest of the file.
static enum Token failed_search(Scanner *s, TSLexer *lexer) {
    if (s->h.failed_searches++ < MAX_FAILED_SEARCHES) return stray(s);
    lexer->mark_end(lexer);
    return STRAY;
}

static enum Token cut_statement(Scanner *s) {
    s->h.depth--;
    return emit(s, CUT, IN_RESUME);
}

static enum Token announce(Scanner *s, const Tag *tag, enum Token marker) {
    if (!tag->closed) s->h.broken = TAG_CLOSE;
    if (tag->label) s->h.name_phase = tag->id == MACRO ? IN_MACRO_NAME : IN_LABEL;
    return emit(s, marker, IN_OPENER);
}

static enum Token scan_end_tag(Scanner *s, Tag *tag) {
    unsigned found = find(s->open, s->h.depth, tag->id);
    if (!found) return stray(s);
    if (found < s->h.depth) return cut_statement(s);
    Id entry = s->open[--s->h.depth];
    if (tag->id == BLOCK && tag->label && tag->label != entry) {
        tag->label = 0;
        tag->closed = false;
    }
    return announce(s, tag, AT_END);
}

static enum Token scan_tag(Scanner *s, TSLexer *lexer) {
    Tag tag = read_tag(lexer);
    if (!tag.has_keyword) return stray(s);
    if (tag.is_end) return scan_end_tag(s, &tag);
    if (branch_of(tag.id)) {
        if (s->h.depth == 0) return stray(s);
        Id parent = id_of(s->open[s->h.depth - 1]);
        bool allowed = parent & CUSTOM_MARK || KNOWN[parent].takes & branch_of(tag.id);
        return allowed ? announce(s, &tag, AT_BRANCH) : stray(s);
    }
    Pairs paired = pairs(s, &tag);
    if (paired == NEVER || (paired == MAYBE && !end_follows(s, lexer, &tag))) {
        return announce(s, &tag, AT_TAG);
    }
    if (s->h.depth == MAX_DEPTH) return stray(s);
    if ((tag.id == BLOCK || tag.id == MACRO) && !tag.label) return stray(s);
    if (is_raw(tag.id)) {
        bool empty;
        if (!tag.closed) return stray(s);
        if (!find_raw_end(lexer, tag.id, tag.label, false, &empty)) return failed_search(s, lexer);
        s->h.raw = !empty;
        s->h.label = empty ? 0 : tag.label;
    }
    s->open[s->h.depth++] = tag.id == BLOCK ? tag.label : tag.id;
    return announce(s, &tag, tag.id == BLOCK ? AT_BLOCK : tag.id == MACRO ? AT_MACRO : AT_START);
}

static enum Token scan_raw_text(Scanner *s, TSLexer *lexer) {
    bool empty;
    find_raw_end(lexer, s->open[s->h.depth - 1], s->h.label, true, &empty);
    s->h.raw = false;
    s->h.label = 0;
    return RAW_TEXT;
}

// Extends the token to the line's last non-blank character before any opener.
// Stops at `closer` too, if given, and returns whether it did.
static bool extend_over_line(TSLexer *lexer, const char *closer, bool unmarked) {
    for (;;) {
        int32_t c = lexer->lookahead;
        bool ends = c == '\n' || c == '\r' || at_eof(lexer);
        bool may_close = closer && c == closer[0];
        if (unmarked && (ends || may_close || c == '{' || is_space(c))) lexer->mark_end(lexer);
        if (ends) return false;
        advance(lexer);
        if (c == '{' && opens(lexer->lookahead)) return false;
        if (may_close && lexer->lookahead == closer[1]) return true;
        unmarked = !is_space(c);
    }
}

static enum Token scan_content(Scanner *s, TSLexer *lexer) {
    if (s->h.raw) return scan_raw_text(s, lexer);
    s->h.phase = IN_CONTENT;
    s->h.decoys = 0;
    lexer->mark_end(lexer);
    pass_spaces(lexer, true);
    if (at_eof(lexer)) return s->h.depth ? cut_statement(s) : NO_TOKEN;
    lexer->mark_end(lexer);
    bool brace = eat(lexer, '{');
    if (!brace || !opens(lexer->lookahead)) {
        extend_over_line(lexer, NULL, brace);
        return TEXT;
    }
    if (eat(lexer, '%')) return scan_tag(s, lexer);
    if (eat(lexer, '#')) {
        if (!find_comment_end(lexer)) return failed_search(s, lexer);
        lexer->mark_end(lexer);
        return COMMENT;
    }
    advance(lexer);
    pass_sign(lexer);
    lexer->mark_end(lexer);
    Tag tag = {0};
    read_arguments(lexer, &tag, true);
    if (tag.closed) return OUTPUT_OPEN;
    s->h.broken = OUTPUT_CLOSE;
    return emit(s, OUTPUT_OPEN, IN_BROKEN);
}

// A malformed tag ends on its line: at a closer with an ERROR before it, or with a MISSING one.
static enum Token scan_broken(Scanner *s, TSLexer *lexer) {
    lexer->mark_end(lexer);
    while (lexer->lookahead == ' ' || lexer->lookahead == '\t') lexer->advance(lexer, true);
    if (extend_over_line(lexer, s->h.broken == TAG_CLOSE ? "%}" : "}}", false)) {
        return emit(s, STRAY, IN_CLOSER);
    }
    s->h.broken = 0;
    return emit(s, CUT, IN_RESUME);
}

static enum Token scan(Scanner *s, TSLexer *lexer, const bool *valid) {
    enum Phase phase = s->h.phase;
    enum Phase arguments = s->h.broken ? IN_BROKEN : IN_CONTENT;
    switch (phase) {
    case IN_SURVEY:
        lexer->mark_end(lexer);
        survey(s, lexer);
        return emit(s, SURVEY, IN_CONTENT);
    case IN_CONTENT: return valid[TEXT] || valid[AT_END] ? scan_content(s, lexer) : NO_TOKEN;
    case IN_OPENER:
        advance(lexer);
        advance(lexer);
        pass_sign(lexer);
        return emit(s, TAG_OPEN, IN_KEYWORD);
    case IN_KEYWORD:
        pass_spaces(lexer, true);
        read_keyword(lexer, true);
        return emit(s, TAG_NAME, s->h.name_phase ? (enum Phase)s->h.name_phase : arguments);
    case IN_LABEL:
    case IN_MACRO_NAME:
        pass_spaces(lexer, true);
        read_label(lexer, phase == IN_MACRO_NAME, true);
        s->h.name_phase = 0;
        return emit(s, NAME, arguments);
    case IN_BROKEN: return scan_broken(s, lexer);
    case IN_CLOSER: {
        enum Token closer = s->h.broken;
        s->h.broken = 0;
        pass_spaces(lexer, true);
        advance(lexer);
        advance(lexer);
        return emit(s, closer, IN_CONTENT);
    }
    case IN_STRAY:
        advance(lexer);
        advance(lexer);
        if (extend_over_line(lexer, "%}", true)) {
            advance(lexer);
            lexer->mark_end(lexer);
        }
        return emit(s, STRAY, IN_CONTENT);
    case IN_RESUME: return emit(s, RESUME, IN_RESUMED);
    case IN_RESUMED:
        // Besides inserting the MISSING node, tree-sitter tries skipping RESUME, which would leave
        // the parser and `open` at odds. Only that attempt sees STRAY as valid; price it out.
        if (valid[STRAY] && s->h.decoys++ < MAX_DECOYS) return DECOY;
        return scan_content(s, lexer);
    }
    return NO_TOKEN;
}

void *tree_sitter_jinja_external_scanner_create(void) { return calloc(1, sizeof(Scanner)); }

void tree_sitter_jinja_external_scanner_destroy(void *payload) { free(payload); }

unsigned tree_sitter_jinja_external_scanner_serialize(void *payload, char *buffer) {
    const Scanner *s = payload;
    size_t head = offsetof(Scanner, open) + s->h.depth * sizeof(Id);
    size_t ends = s->h.end_count * sizeof(Id);
    memcpy(buffer, s, head);
    memcpy(buffer + head, s->ends, ends);
    return (unsigned)(head + ends);
}

void tree_sitter_jinja_external_scanner_deserialize(void *payload, const char *buffer, unsigned length) {
    Scanner *s = payload;
    s->h = (Header){0};
    if (length == 0) return;
    memcpy(&s->h, buffer, sizeof s->h);
    size_t ends = s->h.end_count * sizeof(Id);
    memcpy(s, buffer, length - ends);
    memcpy(s->ends, buffer + length - ends, ends);
}

bool tree_sitter_jinja_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid) {
    enum Token token = scan(payload, lexer, valid);
    lexer->result_symbol = (TSSymbol)token;
    return token != NO_TOKEN;
}
