//! TypeScript: the tables of JavaScript, and what types add.

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::PropertyKey;
use oxc_ast_visit::Visit;
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType};
use tree_sitter::Node;

use super::javascript::{JAVASCRIPT, strict};
use super::*;
use crate::syntax::with_deep_stack;

static GRAMMAR: Grammar = Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT);
static GRAMMAR_WITH_JSX: Grammar = Grammar::new(tree_sitter_typescript::LANGUAGE_TSX);

pub(super) static LANGUAGE: Language = TYPESCRIPT;

pub(super) static WITH_JSX: Language = Language {
    name: "tsx",
    family: Some(TYPESCRIPT.name),
    extensions: &["tsx"],
    interpreters: &[],
    grammar: Some(&GRAMMAR_WITH_JSX),
    mask: Some(|text, masked| mask(text, masked, SourceType::tsx())),
    check: Check::Strict(|text| strict::check(text, SourceType::tsx())),
    ..TYPESCRIPT
};

/// In a declaration file, constants need no value and functions no body.
pub(super) static DECLARATIONS: Language = Language {
    extensions: &[],
    interpreters: &[],
    claims: |path, _| {
        [".d.ts", ".d.mts", ".d.cts"]
            .iter()
            .any(|it| path.ends_with(it))
    },
    check: Check::Strict(|text| strict::check(text, SourceType::d_ts())),
    ..TYPESCRIPT
};

const TYPESCRIPT: Language = Language {
    name: "typescript",
    extensions: &["ts", "mts", "cts"],
    interpreters: &["ts-node", "tsx", "deno"],
    grammar: Some(&GRAMMAR),
    definitions: joined!(DEFINITIONS, JAVASCRIPT.definitions),
    containers: joined!(CONTAINERS, JAVASCRIPT.containers),
    namespaces: &["internal_module", "module"],
    wrappers: joined!(&["ambient_declaration"], JAVASCRIPT.wrappers),
    absorbed: joined!(&[","], JAVASCRIPT.absorbed),
    free_comments: &["/// <"],
    identifiers: joined!(&["type_identifier"], JAVASCRIPT.identifiers),
    strings: joined!(&["template_literal_type"], JAVASCRIPT.strings),
    labels: joined!(&[("ambient_declaration", "declare")], JAVASCRIPT.labels),
    mask: Some(|text, masked| mask(text, masked, SourceType::ts())),
    check: Check::Strict(|text| strict::check(text, SourceType::ts())),
    ..JAVASCRIPT
};

const DEFINITIONS: &[Definition] = &[
    keyed(
        &[
            "function_signature",
            "method_signature",
            "abstract_method_signature",
        ],
        Role::Function,
    ),
    Definition {
        name: |_, _| Naming::Name("new".into()),
        ..Definition::new(&["construct_signature"], Role::Function)
    },
    Definition::new(
        &[
            "abstract_class_declaration",
            "interface_declaration",
            "enum_declaration",
            "type_alias_declaration",
        ],
        Role::Class,
    ),
    Definition {
        name: key,
        ..Definition::namespace(&["internal_module", "module"])
    },
    keyed(&["public_field_definition", "enum_assignment"], Role::Key),
    Definition {
        value: |node| node.child_by_field_name("type")?.named_child(0),
        ..keyed(&["property_signature"], Role::Key)
    },
    // An enum's variant that has no value.
    Definition {
        name: |node, text| name_from(Some(node), text),
        ..Definition::new(&["property_identifier"], Role::Key)
    },
];

const CONTAINERS: &[Container] = &[
    MEMBER_TYPES,
    Container {
        kinds: &["object_type"],
        when: |node, named| named || extends_alias(node),
        ..MEMBER_TYPES
    },
    Container::list(&["enum_body"], Role::Element),
];

const MEMBER_TYPES: Container = Container {
    separator: Separator::Either,
    ..Container::braces(&["interface_body"])
};

const fn keyed(kinds: &'static [&'static str], role: Role) -> Definition {
    Definition {
        name: key,
        ..Definition::new(kinds, role)
    }
}

fn key<'t>(node: Node, text: &'t str) -> Naming<'t> {
    key_from(node.child_by_field_name("name"), text)
}

/// Whether it is the braces of `type Props = Base & { … }`.
fn extends_alias(object: Node) -> bool {
    let mut outer = std::iter::successors(object.parent(), Node::parent);
    outer
        .find(|it| it.kind() != "intersection_type")
        .is_some_and(|it| it.kind() == "type_alias_declaration")
}

/// Respells the valid code that the grammar misreads, where oxc finds it.
fn mask(text: &str, masked: &mut [u8], dialect: SourceType) {
    with_deep_stack(|| {
        let allocator = Allocator::default();
        let parsed = Parser::new(&allocator, text, dialect).parse();
        Mask(masked).visit_program(&parsed.program);
    });
}

struct Mask<'m>(&'m mut [u8]);

impl Mask<'_> {
    fn fill(&mut self, start: u32, end: u32, byte: u8) {
        if let Some(bytes) = self.0.get_mut(start as usize..end as usize) {
            bytes.fill(byte);
        }
    }

    /// A member may be called `abstract` or `accessor`. Its name is read from the text.
    fn key(&mut self, key: &PropertyKey) {
        if let PropertyKey::StaticIdentifier(name) = key {
            self.fill(name.span.start, name.span.end, b'_');
        }
    }
}

impl<'a> Visit<'a> for Mask<'_> {
    // What is inside a node goes first, so that the node can hide it.
    fn leave_node(&mut self, node: AstKind<'a>) {
        match node {
            // With no `;` before it, `<T>(x: T): T` is taken for arguments of the type above.
            AstKind::TSCallSignatureDeclaration(it) if it.type_parameters.is_some() => {
                self.fill(it.span.start, it.params.span.start + 1, b' ');
                self.fill(it.span.start, it.span.start + 1, b'(');
            }
            // `import("a").B<C>[]`
            AstKind::TSImportType(it) => {
                let arguments = it.type_arguments.as_ref();
                let end = arguments.map_or(it.span.end, |it| it.span.start);
                self.fill(it.span.start, end, b'_');
            }
            // `<in out T>`
            AstKind::TSTypeParameter(it) => self.fill(it.span.start, it.name.span.start, b' '),
            // `export type * from "a"`
            AstKind::ExportAllDeclaration(it) if it.export_kind.is_type() => {
                let (start, end) = (
                    it.span.start + "export".len() as u32,
                    it.source.span().start,
                );
                let words = self.0.get(start as usize..end as usize).unwrap_or_default();
                if let Some(at) = memchr::memmem::find(words, b"type") {
                    self.fill(start + at as u32, start + at as u32 + 4, b' ');
                }
            }
            AstKind::TSPropertySignature(it) => self.key(&it.key),
            AstKind::TSMethodSignature(it) => self.key(&it.key),
            AstKind::PropertyDefinition(it) => self.key(&it.key),
            AstKind::MethodDefinition(it) => self.key(&it.key),
            _ => {}
        }
    }
}
