//! Reading and writing a script's imports and export lists.

use oxc_allocator::Allocator;
use oxc_ast::ast::{self, Expression as Js, ImportOrExportKind as Kind, Statement as Theirs};

use super::expressions::{is_module_exports, member_name};
use super::reader::{has_module_syntax, parse, span};
use crate::facts::{Expr, Span};
use crate::paths;
use crate::project::Project;
use crate::rules::dialect::{
    Dialect, Export, Former, Imports, Item, Place, Statement, System, Taken, Timing, Verb,
    below_header, next_line,
};

pub(super) struct Script;

/// Each extension of a source file, and the one by which it is imported once it is compiled.
const EXTENSIONS: [(&str, &str); 9] = [
    (".d.ts", ".js"),
    (".ts", ".js"),
    (".tsx", ".js"),
    (".mts", ".mjs"),
    (".cts", ".cjs"),
    (".js", ".js"),
    (".jsx", ".jsx"),
    (".mjs", ".mjs"),
    (".cjs", ".cjs"),
];

fn item(at: Span, taken: Taken, local: &str, kind: Kind) -> Item {
    Item {
        span: at,
        taken,
        local: local.into(),
        is_type: kind.is_type(),
    }
}

fn named(at: Span, theirs: &str, ours: &str, kind: Kind) -> Item {
    item(at, Taken::Named(theirs.into()), ours, kind)
}

fn imported(specifier: &ast::ImportDeclarationSpecifier) -> Item {
    use ast::ImportDeclarationSpecifier::*;
    let (at, local) = (span(specifier), &specifier.local().name);
    match specifier {
        ImportSpecifier(it) => named(at, &it.imported.name(), local, it.import_kind),
        ImportDefaultSpecifier(_) => item(at, Taken::Default, local, Kind::Value),
        ImportNamespaceSpecifier(_) => item(at, Taken::Whole, local, Kind::Value),
    }
}

fn exported(specifiers: &[ast::ExportSpecifier]) -> Vec<Item> {
    let items = specifiers.iter();
    Vec::from_iter(items.map(|it| {
        named(
            span(it),
            &it.local.name(),
            &it.exported.name(),
            it.export_kind,
        )
    }))
}

/// `const a = require("m")` or `const { a, b: c } = require("m")`.
fn required<'a>(declaration: &'a ast::VariableDeclaration) -> Option<(&'a str, Vec<Item>)> {
    let [
        ast::VariableDeclarator {
            id,
            init: Some(Js::CallExpression(call)),
            ..
        },
    ] = &declaration.declarations[..]
    else {
        return None;
    };
    let part = |it: &ast::BindingProperty| match &it.value {
        ast::BindingPattern::BindingIdentifier(id) => Some(named(
            span(it),
            it.key.static_name()?.as_str()?,
            &id.name,
            Kind::Value,
        )),
        _ => None,
    };
    let items = match id {
        ast::BindingPattern::BindingIdentifier(it) => {
            vec![item(span(id), Taken::Whole, &it.name, Kind::Value)]
        }
        ast::BindingPattern::ObjectPattern(it) if it.rest.is_none() => {
            it.properties.iter().map(part).collect::<Option<_>>()?
        }
        _ => return None,
    };
    Some((call.common_js_require()?.value.as_str()?, items))
}

/// `module.exports = { a, b: c }` or `exports.a = a`.
fn assigned_exports(assignment: &ast::AssignmentExpression) -> Option<Vec<Item>> {
    let left = assignment.left.as_member_expression()?;
    let part = |it: &ast::ObjectPropertyKind| match it {
        ast::ObjectPropertyKind::ObjectProperty(it) if let Js::Identifier(own) = &it.value => {
            Some(named(
                span(&**it),
                &own.name,
                it.key.static_name()?.as_str()?,
                Kind::Value,
            ))
        }
        _ => None,
    };
    match &assignment.right {
        Js::ObjectExpression(it) if left.is_specific_member_access("module", "exports") => {
            it.properties.iter().map(part).collect()
        }
        Js::Identifier(own)
            if left.object().is_specific_id("exports") || is_module_exports(left.object()) =>
        {
            Some(vec![named(
                span(assignment),
                &own.name,
                &member_name(left)?.0,
                Kind::Value,
            )])
        }
        _ => None,
    }
}

fn statement(theirs: &Theirs) -> Option<Statement> {
    let (verb, module, kind, items) = match theirs {
        Theirs::ImportDeclaration(it) if it.with_clause.is_none() => {
            let items = it.specifiers.iter().flatten().map(imported).collect();
            (
                Verb::Import,
                Some(it.source.value.as_str()?),
                it.import_kind,
                items,
            )
        }
        Theirs::ExportFromDeclaration(it) => (
            Verb::Export,
            Some(it.source.value.as_str()?),
            it.export_kind,
            exported(&it.specifiers),
        ),
        Theirs::ExportNamedDeclaration(it) => {
            (Verb::Export, None, it.export_kind, exported(&it.specifiers))
        }
        Theirs::ExportAllDeclaration(it) => {
            let star = item(Span::default(), Taken::Star, "*", Kind::Value);
            (
                Verb::Export,
                Some(it.source.value.as_str()?),
                it.export_kind,
                vec![star],
            )
        }
        Theirs::VariableDeclaration(it) => {
            let (module, items) = required(it)?;
            (Verb::Import, Some(module), Kind::Value, items)
        }
        Theirs::ExpressionStatement(it)
            if let Js::AssignmentExpression(assignment) = &it.expression =>
        {
            (
                Verb::Export,
                None,
                Kind::Value,
                assigned_exports(assignment)?,
            )
        }
        _ => return None,
    };
    Some(Statement {
        span: span(theirs),
        verb,
        timing: if kind.is_type() {
            Timing::Never
        } else {
            Timing::AtLoad
        },
        module: module.map(Into::into),
        items,
    })
}

impl Dialect for Script {
    fn read(&self, path: &str, text: &str) -> Imports {
        let allocator = Allocator::default();
        let parsed = parse(&allocator, path, text);
        let (body, directives) = (&parsed.program.body, &parsed.program.directives);
        let statements: Vec<_> = body.iter().filter_map(statement).collect();
        let leading = (body.iter().map_while(statement)).take_while(|it| it.verb == Verb::Import);
        let header = directives
            .iter()
            .map(span)
            .chain(leading.map(|it| it.span))
            .last();
        let first = body
            .first()
            .map_or(text.len(), |it| span(it).start as usize);
        let sample = statements.iter().find(|it| it.module.is_some());
        let sample = sample.map(|it| &text[it.span.range()]);
        let is_common_js = !has_module_syntax(&parsed)
            && ["require(", "exports"].iter().any(|it| text.contains(it));
        Imports {
            system: if is_common_js {
                System::CommonJs
            } else {
                System::EsModules
            },
            insert_at: header.map_or_else(
                || below_header(text, first),
                |it| next_line(text, it.end as usize),
            ),
            bodies: Vec::new(),
            uses_single_quotes: sample.unwrap_or(text).matches('\'').count()
                > sample.unwrap_or(text).matches('"').count(),
            omits_semicolons: sample.is_some_and(|it| !it.ends_with(';')),
            statements,
        }
    }

    fn write(&self, statement: &Statement, imports: &Imports) -> String {
        let is_common_js = imports.system == System::CommonJs;
        let (mut clauses, mut names) = (Vec::new(), Vec::new());
        for Item {
            taken,
            local,
            is_type,
            ..
        } in &statement.items
        {
            let mark = if *is_type { "type " } else { "" };
            match taken {
                Taken::Named(name) if name == local => names.push(format!("{mark}{name}")),
                Taken::Named(name) if !is_common_js => {
                    names.push(format!("{mark}{name} as {local}"))
                }
                Taken::Named(name) if statement.verb == Verb::Import => {
                    names.push(format!("{name}: {local}"))
                }
                Taken::Named(name) => names.push(format!("{local}: {name}")),
                Taken::Whole if !is_common_js => clauses.push(format!("* as {local}")),
                _ => clauses.push(local.to_string()),
            }
        }
        clauses.extend((!names.is_empty()).then(|| format!("{{ {} }}", names.join(", "))));
        let (clause, quote) = (
            clauses.join(", "),
            if imports.uses_single_quotes {
                '\''
            } else {
                '"'
            },
        );
        let module = statement
            .module
            .as_ref()
            .map(|it| format!("{quote}{it}{quote}"));
        let mark = if statement.timing == Timing::Never {
            "type "
        } else {
            ""
        };
        let text = match (statement.verb, module) {
            (Verb::Import, Some(module)) if is_common_js => {
                format!("const {clause} = require({module})")
            }
            (Verb::Import, Some(module)) => format!("import {mark}{clause} from {module}"),
            (Verb::Export, Some(module)) => format!("export {mark}{clause} from {module}"),
            _ if is_common_js => format!("module.exports = {clause}"),
            _ => format!("export {mark}{clause}"),
        };
        text + if imports.omits_semicolons { "" } else { ";" }
    }

    fn export(&self, name: &str, imports: &Imports) -> Option<Export> {
        let end = if imports.omits_semicolons { "" } else { ";" };
        Some(match imports.system {
            System::CommonJs => Export::Statement(format!("module.exports.{name} = {name}{end}")),
            _ => Export::Keyword("export "),
        })
    }

    fn spell(&self, project: &Project, from: Place, to: &str, like: Option<Former>) -> String {
        let Some((stem, compiled)) = split_extension(to) else {
            return relative(from.path, to);
        };
        let model = like.map(|it| it.spelling).or_else(|| {
            let files = [from.file]
                .into_iter()
                .chain(project.file_at(to))
                .chain(project.files().take(50));
            files
                .flat_map(|it| project.facts(it).exprs())
                .find_map(|it| match it {
                    Expr::Module(it) | Expr::Required(it)
                        if it.starts_with('.') && is_script(it) =>
                    {
                        Some(it.as_str())
                    }
                    _ => None,
                })
        });
        // Node needs the extension in a module, and a bundler does not mind it.
        let extension = match model.map(split_extension) {
            Some(None) => "",
            Some(Some((stem, _))) if model.is_some_and(|it| it[stem.len()..].contains('t')) => {
                &to[to.rfind('.').unwrap_or(0)..]
            }
            None if to.ends_with(".ts") || to.ends_with(".tsx") => "",
            _ => compiled,
        };
        let says_index = model.is_some_and(|it| paths::name(it) == "index");
        let to = match paths::name(stem) {
            "index" if extension.is_empty() && !says_index => paths::parent(stem).to_owned(),
            _ => [stem, extension].concat(),
        };
        like.and_then(|like| aliased(like, &to))
            .unwrap_or_else(|| relative(from.path, &to))
    }
}

fn split_extension(path: &str) -> Option<(&str, &'static str)> {
    EXTENSIONS
        .iter()
        .find_map(|(own, compiled)| Some((path.strip_suffix(own)?, *compiled)))
}

/// Not a style sheet, an image or data.
fn is_script(spelling: &str) -> bool {
    split_extension(spelling).is_some()
        || !paths::name(spelling).trim_start_matches('.').contains('.')
}

fn relative(from: &str, to: &str) -> String {
    let shared = paths::folders(from)
        .enumerate()
        .find(|(_, it)| paths::holds(it, to));
    let (ups, shared) = shared.unwrap_or_default();
    let start = if ups == 0 {
        ".".to_owned()
    } else {
        vec![".."; ups].join("/")
    };
    paths::child(&start, to[shared.len()..].trim_start_matches('/'))
}

/// `to` by way of the alias in `like`, such as `@/` for `src/`, if it lies under that.
fn aliased(like: Former, to: &str) -> Option<String> {
    let plain = |path| {
        split_extension(path)
            .map_or(path, |it| it.0)
            .trim_end_matches("/index")
    };
    let (alias, rest) = plain(like.spelling)
        .split_once('/')
        .filter(|_| !like.spelling.starts_with('.'))?;
    let root = plain(like.path).strip_suffix(rest)?;
    Some(paths::child(alias, to.strip_prefix(root)?))
}
