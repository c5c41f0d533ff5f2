//! The name in a C or C++ declaration, which lies inside its declarator.

use std::borrow::Cow;

use tree_sitter::Node;

use super::words::likeness;
use crate::language::*;
use crate::lines;

/// What a declaration declares.
struct Declared<'n> {
    /// With its qualifiers, as in `Shelf<T>::top`.
    name: Node<'n>,
    is_function: bool,
}

impl<'n> Declared<'n> {
    fn by(node: Node<'n>) -> Option<Self> {
        let mut is_function = false;
        let mut inner = match node.kind().ends_with("_declarator") || node.child_count() == 0 {
            true => node,
            false => node.child_by_field_name("declarator")?,
        };
        while inner.kind().ends_with("_declarator") {
            // In `int (*run)(void)`, the pointer is nearest to the name.
            is_function = match inner.kind() {
                "function_declarator" => true,
                "parenthesized_declarator" | "attributed_declarator" => is_function,
                "structured_binding_declarator" => return None,
                _ => false,
            };
            let unlabelled = || {
                let mut cursor = inner.walk();
                let mut children = inner.named_children(&mut cursor);
                children.find(|it| !it.is_extra() && it.kind() != "ms_call_modifier")
            };
            inner = inner
                .child_by_field_name("declarator")
                .or_else(unlabelled)?;
        }
        Some(Self {
            name: inner,
            is_function: is_function || last_part(inner).kind() == "operator_cast",
        })
    }
}

/// The `struct` or `enum` that a declaration defines as it goes.
pub fn defined_type(node: Node) -> Option<Node> {
    let own_type = node.child_by_field_name("type").unwrap_or(node);
    let has_body = own_type.child_by_field_name("body").is_some();
    (has_body && own_type.kind().ends_with("_specifier")).then_some(own_type)
}

/// Whether each of its names is a node of its own.
pub fn is_list(node: Node) -> bool {
    has_several(node, "declarator") && defined_type(node).is_none()
}

fn written_name(node: Node) -> Option<Node> {
    match Declared::by(node) {
        _ if is_list(node) => None,
        Some(declared) => Some(declared.name),
        None if matches!(node.kind(), "namespace_definition") => node.child_by_field_name("name"),
        None => defined_type(node)?.child_by_field_name("name"),
    }
}

/// The parts of `a::b::c`, from the outermost.
fn parts(name: Node) -> impl Iterator<Item = Node> {
    let rest = |node: &Node<'_>| {
        matches!(
            node.kind(),
            "qualified_identifier" | "nested_namespace_specifier"
        )
    };
    let tails = std::iter::successors(Some(name), move |it| {
        rest(it).then(|| it.child(it.child_count().checked_sub(1)?))?
    });
    tails.filter_map(move |it| match rest(&it) {
        true => it.child(0).filter(Node::is_named),
        false => Some(it),
    })
}

fn last_part(name: Node) -> Node {
    parts(name).last().unwrap_or(name)
}

/// Without template arguments, and with an operator's spaces as they are usually written.
fn spelling<'t>(part: Node, text: &'t str) -> Cow<'t, str> {
    let written = text_of(part, text);
    match part.kind() {
        "operator_cast" => lines::collapse(written.split('(').next().unwrap_or(written)).into(),
        "operator_name" => {
            let symbol = String::from_iter(written.split_whitespace());
            let symbol = symbol.trim_start_matches("operator");
            let space = if symbol.starts_with(char::is_alphabetic) {
                " "
            } else {
                ""
            };
            format!("operator{space}{symbol}").into()
        }
        _ => match part.child_by_field_name("name") {
            Some(generic) => spelling(generic, text),
            None if written.contains(char::is_whitespace) => lines::collapse(written).into(),
            None => written.into(),
        },
    }
}

pub fn name<'t>(node: Node, text: &'t str) -> Naming<'t> {
    match (macro_call(node, text), node.kind()) {
        // Each `TEST(Jar, Opens) { … }` would be called `TEST`.
        (Some((_, call)), "function_definition") => Naming::Name(lines::collapse(call).into()),
        (Some((name, _)), _) => Naming::Label(name.into()),
        (None, _) => {
            let name = written_name(node).map(|it| spelling(last_part(it), text));
            name.filter(|it| !it.is_empty())
                .map_or(Naming::Nothing, Naming::Name)
        }
    }
}

/// The name and the text of the macro call that is all of a declaration's header.
fn macro_call<'t>(node: Node, text: &'t str) -> Option<(&'t str, &'t str)> {
    let declarator = node.child_by_field_name("declarator")?;
    let call = text.get(node.start_byte()..declarator.end_byte())?;
    let name = call.split_once('(')?.0.trim_end();
    let is_constructor = || {
        let class = node
            .parent()
            .and_then(|body| body.parent()?.child_by_field_name("name"));
        class.is_some_and(|it| text_of(it, text) == name)
    };
    let is_macro = name
        .bytes()
        .all(|it| it.is_ascii_alphanumeric() || it == b'_')
        && likeness(name) > 1
        && declarator.start_byte() < node.start_byte() + name.len()
        && !is_constructor();
    is_macro.then_some((name, call))
}

pub fn role(node: Node) -> Option<Role> {
    match Declared::by(node) {
        Some(declared) => declared.is_function.then_some(Role::Function),
        None => Some(Role::Class),
    }
}

pub fn standing(node: Node, text: &str) -> Option<Standing> {
    let name = written_name(node)?;
    let mut path = Vec::from_iter(parts(name).map(|part| spelling(part, text)));
    let own = path.pop()?;
    let tag = |specifier: Node| Some(text_of(specifier.child_by_field_name("name")?, text));
    let is_forward = match node.kind() {
        "function_definition" => false,
        // `typedef struct jar jar;`
        "type_definition" => {
            defined_type(node).is_none()
                && node.child_by_field_name("type").and_then(tag) == Some(&own)
        }
        _ => role(node) == Some(Role::Function) || text_of(node, text).starts_with("extern "),
    };
    let alias = defined_type(node)
        .filter(|it| *it != node)
        .and_then(tag)
        .filter(|tag| *tag != own);
    (is_forward || alias.is_some() || !path.is_empty()).then(|| Standing {
        alias: alias.map(Box::from),
        is_forward,
        ..Standing::qualified(&path.join("::"))
    })
}
