//! Rust's paths: in types, in expressions and in `use`.

use tree_sitter::Node;

use super::{ITEM, Rust};
use crate::facts::{Expr, ExprId, Meaning, Space, Span};
use crate::rules::is_among;
use crate::rules::tree::{TreeReader, children, field, span};

const POINTERS: &str = "Box Rc Arc";
/// Their contents come out by `?`, `unwrap`, a pattern, an index or a loop.
const CONTAINERS: &str = "Option Result Vec VecDeque HashSet BTreeSet";
/// These have their contents' methods in ways that are not followed.
const GUARDS: &str =
    "Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard ManuallyDrop LazyLock Lazy";

impl Rust<'_> {
    pub(super) fn path(&mut self, node: Node, space: Space) -> ExprId {
        match node.kind() {
            "identifier" | "type_identifier" | "self" | "super" | "crate" => self.name(node, space),
            "scoped_identifier" | "scoped_type_identifier" => {
                match (field(node, "path"), field(node, "name")) {
                    (Some(path), name) => {
                        let owner = self.path(path, Space::TYPE);
                        self.member(owner, name, space)
                    }
                    (None, name) => name.map_or(ExprId::UNKNOWN, |it| self.name(it, space)),
                }
            }
            "generic_type" | "generic_type_with_turbofish" | "generic_function" => {
                self.read_field(node, "type_arguments");
                let plain = field(node, "type").or(field(node, "function"));
                plain.map_or(ExprId::UNKNOWN, |it| self.path(it, space))
            }
            _ => self.read(node),
        }
    }

    /// `None` if the node is not a type.
    pub(super) fn of_type(&mut self, node: Node) -> Option<ExprId> {
        Some(match node.kind() {
            "type_identifier" | "scoped_type_identifier" => {
                let class = self.path(node, Space::TYPE);
                self.out.add(Expr::Instance(class))
            }
            "generic_type" => self.generic_type(node)?,
            "reference_type" | "bracketed_type" | "dynamic_type" | "abstract_type"
            | "qualified_type" => self.read_children(node),
            "trait_bounds" | "bounded_type" => {
                let bounds = children(node)
                    .into_iter()
                    .filter(|it| it.kind() != "lifetime");
                bounds.fold(ExprId::NOTHING, |others, bound| {
                    let bound = self.read(bound);
                    self.out.either(others, bound)
                })
            }
            "array_type" => {
                self.read_field(node, "length");
                let element = self.read_field(node, "element");
                self.out.add(Expr::List(element))
            }
            "type_binding" => {
                self.member(ExprId::UNKNOWN, field(node, "name"), Space::TYPE);
                self.read_except(node, &["name"]);
                ExprId::UNKNOWN
            }
            "primitive_type" => ExprId::FOREIGN,
            _ => return None,
        })
    }

    fn generic_type(&mut self, node: Node) -> Option<ExprId> {
        let plain = field(node, "type")?;
        let class = self.path(plain, Space::TYPE);
        let mut arguments = Vec::new();
        for argument in children(field(node, "type_arguments")?) {
            match argument.kind() {
                "lifetime" => {}
                // A constant is written just like a type here.
                "type_identifier" => {
                    let either = self.name(argument, ITEM);
                    arguments.push(self.out.add(Expr::Instance(either)));
                }
                _ => arguments.push(self.read(argument)),
            }
        }
        let name = self.text(field(plain, "name").unwrap_or(plain));
        Some(match arguments.first() {
            Some(&inner) if is_among(POINTERS, name) => inner,
            Some(&inner) if is_among(CONTAINERS, name) => self.out.add(Expr::List(inner)),
            _ if is_among(GUARDS, name) => ExprId::UNKNOWN,
            _ => self.out.add(Expr::Instance(class)),
        })
    }

    /// A path inside `use`, after the `prefix` of the lists around it.
    fn use_path(&mut self, node: Node, prefix: Option<ExprId>, space: Space) -> ExprId {
        match (node.kind(), field(node, "path"), prefix) {
            ("self", _, Some(prefix)) => prefix,
            ("scoped_identifier", Some(path), _) => {
                let owner = self.use_path(path, prefix, Space::TYPE);
                self.member(owner, field(node, "name"), space)
            }
            (_, _, Some(prefix)) => self.member(prefix, Some(node), space),
            _ => self.path(node, space),
        }
    }

    pub(super) fn use_tree(&mut self, node: Node, prefix: Option<ExprId>) {
        let any = ITEM | Space::MACRO;
        match node.kind() {
            "use_list" => children(node)
                .into_iter()
                .for_each(|it| self.use_tree(it, prefix)),
            "scoped_use_list" => {
                let path = field(node, "path").map(|it| self.use_path(it, prefix, Space::TYPE));
                field(node, "list")
                    .iter()
                    .for_each(|&it| self.use_tree(it, path.or(prefix)));
            }
            "use_wildcard" => {
                let path = children(node)
                    .pop()
                    .map(|it| self.use_path(it, prefix, Space::TYPE));
                (path.or(prefix).iter()).for_each(|&it| self.out.import_all(self.out.scope, it));
            }
            "use_as_clause" => {
                if let Some((path, alias)) = field(node, "path").zip(field(node, "alias")) {
                    let target = self.use_path(path, prefix, any);
                    self.import(self.text(alias), span(alias), target);
                }
            }
            _ => {
                let target = self.use_path(node, prefix, any);
                if let Expr::Member { name, .. } | Expr::Name { name, .. } = &self.out.facts[target]
                {
                    self.import(&name.clone(), Span::default(), target);
                }
            }
        }
    }

    fn import(&mut self, name: &str, at: Span, target: ExprId) {
        let facts = &self.out.facts;
        let mut steps = std::iter::successors(Some(target), |&it| match facts[it] {
            Expr::Member { object, .. } => Some(object),
            _ => None,
        });
        let is_own_root = |it| matches!(&facts[it], Expr::Name { name: root, .. } if root == name);
        let space = match facts[target] {
            // `use name;` only passes on what is in sight already.
            _ if is_own_root(target) => return,
            // In `use log::log`, the first `log` is not the one that is being imported.
            _ if steps.any(is_own_root) => Space::VALUE | Space::MACRO,
            Expr::Member { space, .. } | Expr::Name { space, .. } => space,
            _ => ITEM,
        };
        self.out.bind(name, at, space, Meaning::Link(target));
    }
}
