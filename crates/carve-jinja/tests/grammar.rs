use std::fmt::Write;
use std::time::{Duration, Instant};

use expect_test::{Expect, expect};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tree_sitter::{InputEdit, Node, Parser, Point, Tree};

fn parse(source: impl AsRef<[u8]>, old: Option<&Tree>) -> Tree {
    let mut parser = Parser::new();
    parser.set_language(&carve_jinja::LANGUAGE.into()).unwrap();
    parser.parse(source, old).unwrap()
}

/// An S-expression of the named nodes, with the text of the leaves.
fn render(node: Node, source: &str) -> String {
    if node.is_missing() {
        return format!("(MISSING {})", node.kind());
    }
    let mut out = format!("({}", node.kind());
    if node.child_count() == 0 {
        write!(out, " `{}`", source[node.byte_range()].replace('\n', "\\n")).unwrap();
    }
    for (i, child) in (0..).zip(node.children(&mut node.walk())) {
        if child.kind() == "tag_name" {
            assert_eq!(node.field_name_for_child(i), Some("keyword"));
            write!(out, " {}", &source[child.byte_range()]).unwrap();
        } else if child.is_named() || child.is_missing() {
            let field = node
                .field_name_for_child(i)
                .map_or(String::new(), |f| format!("{f}: "));
            write!(out, " {field}{}", render(child, source)).unwrap();
        }
    }
    out + ")"
}

/// Shows each source followed by its top-level nodes.
fn check(valid: bool, sources: &[&str], expect: Expect) {
    let mut out = String::new();
    for source in sources {
        let tree = parse(source, None);
        let root = tree.root_node();
        assert_eq!(
            (root.kind(), root.has_error()),
            ("source_file", !valid),
            "{source}: {root}"
        );
        writeln!(out, "{source:?}").unwrap();
        for child in root.children(&mut root.walk()) {
            writeln!(out, "  {}", render(child, source)).unwrap();
        }
    }
    expect.assert_eq(&out);
}

#[test]
fn text_is_one_trimmed_node_a_line() {
    check(
        true,
        &[
            "",
            "  a b  \n\n c {{ d }} e{# f\n{% if %} #}",
            "a { b: 1% } }} %} #} {\n{",
            "\u{feff}a\r\n{% b\r\n c %}\r\n",
        ],
        expect![[r#"
            ""
            "  a b  \n\n c {{ d }} e{# f\n{% if %} #}"
              (text `a b`)
              (text `c`)
              (output (identifier `d`))
              (text `e`)
              (comment `{# f\n{% if %} #}`)
            "a { b: 1% } }} %} #} {\n{"
              (text `a { b: 1% } }} %} #} {`)
              (text `{`)
            "\u{feff}a\r\n{% b\r\n c %}\r\n"
              (text `a`)
              (tag b (identifier `c`))
        "#]],
    );
}

#[test]
fn tokens() {
    check(
        true,
        &[
            "{{ größe|f(1.5e-3, 0xFF) >= 名前 € }}",
            r#"{{ "}}" ~ '{{\'' }}{% a "%}" %}"#,
            "{{ {'a': {'b': 1}} }}{{{'a':{}}}}",
            "{%- if a-%}{{- b -}}{%+ endif+%}",
        ],
        expect![[r#"
            "{{ größe|f(1.5e-3, 0xFF) >= 名前 € }}"
              (output (identifier `größe`) (identifier `f`) (number `1.5e-3`) (number `0xFF`) (identifier `名前`))
            "{{ \"}}\" ~ '{{\\'' }}{% a \"%}\" %}"
              (output (string `"}}"`) (string `'{{\''`))
              (tag a (string `"%}"`))
            "{{ {'a': {'b': 1}} }}{{{'a':{}}}}"
              (output (string `'a'`) (string `'b'`) (number `1`))
              (output (string `'a'`))
            "{%- if a-%}{{- b -}}{%+ endif+%}"
              (paired_statement (start_tag if (identifier `a`)) (body (output (identifier `b`))) (end_tag endif))
        "#]],
    );
}

#[test]
fn statements() {
    check(
        true,
        &[
            "{% block nav-a.b %}x{% endblock nav-a.b %}{%block c-%}{%endblock-%}",
            "{% macro m(a=1) %}x{% endmacro %}",
            "{% if a %}b{% elif c %}{% else %}d{% endif %}",
            "{% for a %}{% empty %}{% endfor %}",
            "{% blocktrans %}a{% plural %}b{% endblocktrans %}",
            "{% set a = 1 %}{% set b | f(c=1) %}{% set d = 2 %}{% endset %}",
            "{% trans 'a' %}{% trans b %}{% trans n=3 %}{% pluralize %}{% endtrans %}",
            "{% trans 'context' %}a{% endtrans %}",
        ],
        expect![[r#"
            "{% block nav-a.b %}x{% endblock nav-a.b %}{%block c-%}{%endblock-%}"
              (block_statement (start_tag block name: (identifier `nav-a.b`)) (body (text `x`)) (end_tag endblock name: (identifier `nav-a.b`)))
              (block_statement (start_tag block name: (identifier `c`)) (end_tag endblock))
            "{% macro m(a=1) %}x{% endmacro %}"
              (macro_statement (start_tag macro name: (identifier `m`) (identifier `a`) (number `1`)) (body (text `x`)) (end_tag endmacro))
            "{% if a %}b{% elif c %}{% else %}d{% endif %}"
              (paired_statement (start_tag if (identifier `a`)) (body (text `b`)) (branch (branch_tag elif (identifier `c`))) (branch (branch_tag else) (body (text `d`))) (end_tag endif))
            "{% for a %}{% empty %}{% endfor %}"
              (paired_statement (start_tag for (identifier `a`)) (branch (branch_tag empty)) (end_tag endfor))
            "{% blocktrans %}a{% plural %}b{% endblocktrans %}"
              (paired_statement (start_tag blocktrans) (body (text `a`)) (branch (branch_tag plural) (body (text `b`))) (end_tag endblocktrans))
            "{% set a = 1 %}{% set b | f(c=1) %}{% set d = 2 %}{% endset %}"
              (tag set (identifier `a`) (number `1`))
              (paired_statement (start_tag set (identifier `b`) (identifier `f`) (identifier `c`) (number `1`)) (body (tag set (identifier `d`) (number `2`))) (end_tag endset))
            "{% trans 'a' %}{% trans b %}{% trans n=3 %}{% pluralize %}{% endtrans %}"
              (tag trans (string `'a'`))
              (tag trans (identifier `b`))
              (paired_statement (start_tag trans (identifier `n`) (number `3`)) (branch (branch_tag pluralize)) (end_tag endtrans))
            "{% trans 'context' %}a{% endtrans %}"
              (paired_statement (start_tag trans (string `'context'`)) (body (text `a`)) (end_tag endtrans))
        "#]],
    );
}

#[test]
fn unknown_tags_pair_with_the_nearest_end_tag() {
    check(
        true,
        &[
            "{% x %}{% x %}{% y %}{% else %}{% end_x %}{% x %}",
            "{% x %}{% x %}{% endx %}{% endx %}",
            "{% x %}{% if a %}{% x %}{% endif %}{% endx %}",
            "{% x %}{# {% endx %} #}{{ '{% endx %}' }}{% raw %}{% endx %}{% endraw %}",
            "{% a-b %}{% #c %}{% /c %}{% enda-b %}",
        ],
        expect![[r#"
            "{% x %}{% x %}{% y %}{% else %}{% end_x %}{% x %}"
              (tag x)
              (paired_statement (start_tag x) (body (tag y)) (branch (branch_tag else)) (end_tag end_x))
              (tag x)
            "{% x %}{% x %}{% endx %}{% endx %}"
              (paired_statement (start_tag x) (body (paired_statement (start_tag x) (end_tag endx))) (end_tag endx))
            "{% x %}{% if a %}{% x %}{% endif %}{% endx %}"
              (paired_statement (start_tag x) (body (paired_statement (start_tag if (identifier `a`)) (body (tag x)) (end_tag endif))) (end_tag endx))
            "{% x %}{# {% endx %} #}{{ '{% endx %}' }}{% raw %}{% endx %}{% endraw %}"
              (tag x)
              (comment `{# {% endx %} #}`)
              (output (string `'{% endx %}'`))
              (paired_statement (start_tag raw) (raw_text `{% endx %}`) (end_tag endraw))
            "{% a-b %}{% #c %}{% /c %}{% enda-b %}"
              (paired_statement (start_tag a-b) (body (tag #c) (tag /c)) (end_tag enda-b))
        "#]],
    );
}

#[test]
fn raw_sections() {
    check(
        true,
        &[
            "{% raw %} {{ {% if\n{{%- endraw %}{% raw %}{% endraw %}",
            "{% verbatim a %}{% endverbatim %}{% endverbatim a %}",
            "{% comment 'why' %}{% endif %}{% endcomment %}",
        ],
        expect![[r#"
            "{% raw %} {{ {% if\n{{%- endraw %}{% raw %}{% endraw %}"
              (paired_statement (start_tag raw) (raw_text ` {{ {% if\n{`) (end_tag endraw))
              (paired_statement (start_tag raw) (end_tag endraw))
            "{% verbatim a %}{% endverbatim %}{% endverbatim a %}"
              (paired_statement (start_tag verbatim name: (identifier `a`)) (raw_text `{% endverbatim %}`) (end_tag endverbatim name: (identifier `a`)))
            "{% comment 'why' %}{% endif %}{% endcomment %}"
              (paired_statement (start_tag comment (string `'why'`)) (raw_text `{% endif %}`) (end_tag endcomment))
        "#]],
    );
}

#[test]
fn errors_stay_local() {
    check(
        false,
        &[
            "{% block a %}{% if b %}c{% endblock %}d",
            "{% if a %}{% for b %}\n",
            "a {% endx %} b",
            "{% if a %}{% for b %}{% endif %}{% endfor %}",
            "{% with a %}{% else %}{% endwith %}",
            "{% block a %}{% endblock b %}",
            "{% block %}a{% %}",
            "{{ a\nb {{ c }}",
            "{% if a\nb{% endif %}",
            "{{ \"a }}\n<a href=\"{{ b }}\">",
            "{{ {a }}b",
            "{# a\n{{ b }}",
            "{% raw %}\n{{ b }}",
            "{% trans %}",
            "{{",
        ],
        expect![[r#"
            "{% block a %}{% if b %}c{% endblock %}d"
              (block_statement (start_tag block name: (identifier `a`)) (body (paired_statement (start_tag if (identifier `b`)) (body (text `c`)) (MISSING end_tag))) (end_tag endblock))
              (text `d`)
            "{% if a %}{% for b %}\n"
              (paired_statement (start_tag if (identifier `a`)) (body (paired_statement (start_tag for (identifier `b`)) (MISSING end_tag))) (MISSING end_tag))
            "a {% endx %} b"
              (text `a`)
              (ERROR `{% endx %}`)
              (text `b`)
            "{% if a %}{% for b %}{% endif %}{% endfor %}"
              (paired_statement (start_tag if (identifier `a`)) (body (paired_statement (start_tag for (identifier `b`)) (MISSING end_tag))) (end_tag endif))
              (ERROR `{% endfor %}`)
            "{% with a %}{% else %}{% endwith %}"
              (paired_statement (start_tag with (identifier `a`)) (ERROR `{% else %}`) (end_tag endwith))
            "{% block a %}{% endblock b %}"
              (block_statement (start_tag block name: (identifier `a`)) (end_tag endblock (ERROR `b`)))
            "{% block %}a{% %}"
              (ERROR `{% block %}`)
              (text `a`)
              (ERROR `{% %}`)
            "{{ a\nb {{ c }}"
              (output (MISSING }}))
              (text `b`)
              (output (identifier `c`))
            "{% if a\nb{% endif %}"
              (paired_statement (start_tag if (MISSING %})) (body (text `b`)) (end_tag endif))
            "{{ \"a }}\n<a href=\"{{ b }}\">"
              (output (ERROR `"a`))
              (text `<a href="`)
              (output (identifier `b`))
              (text `">`)
            "{{ {a }}b"
              (output (ERROR `{a`))
              (text `b`)
            "{# a\n{{ b }}"
              (ERROR `{# a`)
              (output (identifier `b`))
            "{% raw %}\n{{ b }}"
              (ERROR `{% raw %}`)
              (output (identifier `b`))
            "{% trans %}"
              (paired_statement (start_tag trans) (MISSING end_tag))
            "{{"
              (output (MISSING }}))
        "#]],
    );
}

#[test]
fn depth_and_name_length() {
    let flagged = |source: String| parse(source, None).root_node().has_error();
    let nest = |name: &str, depth| {
        format!("{{% {name} %}}").repeat(depth) + &format!("{{% end{name} %}}").repeat(depth)
    };
    let names: String = (0..300).map(|i| nest(&format!("x{i}"), 1)).collect();
    for name in ["if", "block a", "custom", &"long".repeat(300)] {
        assert!(!flagged(names.clone() + &nest(name, 200)));
        assert!(flagged(names.clone() + &nest(name, 300)));
    }
}

#[test]
fn time_is_linear() {
    for (unit, tail) in [
        ("{% url 'a' %}\n", "{% x %}{% endx %}"),
        ("{%x%}", "{% endx %}"),
        ("{% if a %}", ""),
        ("{% endif %}a", ""),
        ("{% raw %}", ""),
        ("{# ", ""),
        ("{{ a\n", ""),
        ("{{ \\\"", ""),
    ] {
        let time = |count| {
            let source = unit.repeat(count) + tail;
            let start = Instant::now();
            parse(source, None);
            start.elapsed()
        };
        // Quadratic time would be 256 times as long. Retrying rides out a busy machine.
        let linear = |_| time(16_000) < time(1_000) * 64 + Duration::from_millis(20);
        assert!((0..3).any(linear), "{unit}");
    }
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "{% if a %}", "{% else %}", "{% endif %}", "{% block a-b %}", "{% endblock %}",
    "{% endblock a-b %}", "{% macro m() %}", "{% endmacro %}", "{% x %}", "{% endx %}", "{% y 1 %}",
    "{% end_y %}", "{% set a %}", "{% set a = 1 %}", "{% endset %}", "{% trans 'a' %}",
    "{% endtrans %}", "{% raw %}", "{%- endraw -%}", "{% verbatim v %}", "{% endverbatim v %}",
    "{{ a }}", "{{ {'a': {}} }}", "{# a #}", "{{", "}}", "{%", "%}", "{#", "#}", "{", "}", "%", "-",
    "+", "'", "\"", "\\", "end", "a", "é", "1", ".", " ", "\n", "\r\n", "\0",
    "{% block", "{% macro", "{% verbatim", "{% endverbatim", "{% endblock",
];

fn soup(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

fn valid_template() -> impl Strategy<Value = String> {
    let leaves = &[
        "a\n",
        " ",
        "{{ '}}' }}",
        "{# a #}",
        "{% y %}",
        "{% raw %}{{{% endraw %}",
    ];
    select(leaves)
        .prop_map(String::from)
        .prop_recursive(4, 30, 4, |inner| {
            let names = select(&["if", "block a", "x", "z", "set"]);
            (names, prop::collection::vec(inner, 0..5)).prop_map(|(name, body)| {
                format!("{{% {name} %}}{}{{% end{name} %}}", body.concat())
            })
        })
}

fn nodes(node: Node<'_>) -> Vec<Node<'_>> {
    let mut all = vec![node];
    all.extend(node.children(&mut node.walk()).flat_map(nodes));
    all
}

fn outline(tree: &Tree) -> Vec<String> {
    nodes(tree.root_node())
        .iter()
        .map(|node| format!("{node:?} {}", node.has_error()))
        .collect()
}

fn point(source: &[u8], byte: usize) -> Point {
    let lines = || source[..byte].split(|&b| b == b'\n');
    Point::new(lines().count() - 1, lines().next_back().unwrap().len())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn valid_templates_pass(source in valid_template()) {
        prop_assert!(!parse(source, None).root_node().has_error());
    }

    #[test]
    fn errors_never_swallow_nodes(source in soup(60)) {
        let tree = parse(source, None);
        for node in nodes(tree.root_node()) {
            prop_assert!(!node.is_error() || node.child_count() == 0, "{}", tree.root_node());
        }
    }

    #[test]
    fn any_bytes_parse(head in soup(10), bytes in any::<Vec<u8>>(), tail in soup(10)) {
        let tree = parse([head.as_bytes(), &bytes, tail.as_bytes()].concat(), None);
        prop_assert_eq!(tree.root_node().kind(), "source_file");
    }

    #[test]
    fn incremental_equals_fresh(
        mut source in prop_oneof![valid_template(), soup(30)],
        edits in prop::collection::vec((any::<Index>(), 0..12usize, soup(3)), 1..6),
    ) {
        let mut tree = parse(&source, None);
        for (at, removed, inserted) in edits {
            let start = source.floor_char_boundary(at.index(source.len() + 1));
            let end = source.floor_char_boundary(start + removed);
            let original = source[start..end].to_owned();
            // Undoing the edit covers the way from a broken tree back to a sound one.
            for (old, new) in [(&original, &inserted), (&inserted, &original), (&original, &inserted)] {
                let old_end_position = point(source.as_bytes(), start + old.len());
                source.replace_range(start..start + old.len(), new);
                tree.edit(&InputEdit {
                    start_byte: start,
                    old_end_byte: start + old.len(),
                    new_end_byte: start + new.len(),
                    start_position: point(source.as_bytes(), start),
                    old_end_position,
                    new_end_position: point(source.as_bytes(), start + new.len()),
                });
                tree = parse(&source, Some(&tree));
                prop_assert_eq!(outline(&tree), outline(&parse(&source, None)), "{:?}", source);
            }
        }
    }
}
