//! The walk over a script: its scopes and functions, and which rule reads what.

use std::cell::Cell;

use carve_workspace::WorkspacePath;
use oxc_allocator::Allocator;
use oxc_ast::ast;
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};
use oxc_syntax::scope::{ScopeFlags, ScopeId as TheirScope};

use crate::facts::{Builder, Expr, ExprId, Facts, Form, Meaning, ScopeId, ScopeKind, Space, Span};

/// What a class, an enum or a namespace is.
pub(super) const BOTH: Space = Space::VALUE.union(Space::TYPE);

pub(super) fn parse<'a>(
    allocator: &'a Allocator,
    path: &str,
    text: &'a str,
) -> oxc_parser::ParserReturn<'a> {
    let kind = SourceType::from_path(path).unwrap_or_default();
    let kind = kind.with_jsx(kind.is_jsx() || !kind.is_typescript());
    let options = ParseOptions {
        allow_return_outside_function: true,
        build_module_record: true,
        ..ParseOptions::default()
    };
    Parser::new(allocator, text, kind)
        .with_options(options)
        .parse()
}

pub(super) fn has_module_syntax(parsed: &oxc_parser::ParserReturn) -> bool {
    (parsed.module_record.as_ref()).is_some_and(|it| it.has_module_syntax)
}

/// Empty if it holds a lone surrogate, which no name or path does.
pub(super) fn text<'a>(literal: &ast::StringLiteral<'a>) -> &'a str {
    literal.value.as_str().unwrap_or_default()
}

pub(super) fn read(path: &WorkspacePath, text: &str) -> Option<Facts> {
    let allocator = Allocator::default();
    let parsed = parse(&allocator, path.as_str(), text);
    if parsed.fatal_error {
        return None;
    }
    let mut out = Builder::new();
    out.facts.exports = out.new_scope(ScopeKind::Module, None);
    out.facts.is_global = !has_module_syntax(&parsed);
    let mut reader = Reader {
        out,
        frame: Frame {
            variables: Facts::TOP,
            this: This::UNKNOWN,
            stated_result: None,
            returns: ExprId::NOTHING,
        },
    };
    reader.visit_statements(&parsed.program.body);
    Some(reader.out.finish(parsed.diagnostics.has_errors()))
}

pub(super) fn span(node: &impl GetSpan) -> Span {
    let oxc_span::Span { start, end, .. } = node.span();
    Span { start, end }
}

/// A string literal without its quotes.
pub(super) fn content(string: &ast::StringLiteral) -> Span {
    let Span { start, end } = span(string);
    Span {
        start: start + 1,
        end: end.saturating_sub(1).max(start + 1),
    }
}

pub(super) struct Reader {
    pub out: Builder,
    pub frame: Frame,
}

/// What is known inside one function.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// Where `var` binds.
    pub variables: ScopeId,
    pub this: This,
    stated_result: Option<ExprId>,
    returns: ExprId,
}

#[derive(Clone, Copy)]
pub(super) struct This {
    pub value: ExprId,
    /// The class or object literal that the code is a member of.
    pub owner: Option<ScopeId>,
    /// Whether assigning to `this.name` adds a member to it.
    pub takes_members: bool,
}

impl This {
    pub const UNKNOWN: Self = Self {
        value: ExprId::UNKNOWN,
        owner: None,
        takes_members: false,
    };
}

/// What functions, arrows and signatures have in common.
pub(super) struct Signature<'r, 'a> {
    pub type_parameters: Option<&'r ast::TSTypeParameterDeclaration<'a>>,
    pub parameters: &'r ast::FormalParameters<'a>,
    pub result: Option<&'r ast::TSTypeAnnotation<'a>>,
}

impl Reader {
    /// Reads a function, and returns what calling it gives.
    pub fn callable(
        &mut self,
        signature: Signature,
        this: This,
        body: impl FnOnce(&mut Self),
    ) -> ExprId {
        let (outer_scope, outer) = (self.out.enter(ScopeKind::Function), self.frame);
        (self.frame.variables, self.frame.this) = (self.out.scope, this);
        (signature.type_parameters.iter())
            .for_each(|it| self.visit_ts_type_parameter_declaration(it));
        self.visit_formal_parameters(signature.parameters);
        let stated = signature
            .result
            .map(|it| self.result_type(&it.type_annotation));
        (self.frame.stated_result, self.frame.returns) = (stated, ExprId::NOTHING);
        body(self);
        // An override may return something else.
        let returns = stated.unwrap_or_else(|| match this.owner {
            Some(_) => self.out.either(self.frame.returns, ExprId::UNKNOWN),
            None => self.frame.returns,
        });
        (self.out.scope, self.frame) = (outer_scope, outer);
        returns
    }

    pub fn function_result(&mut self, function: &ast::Function, mut this: This) -> ExprId {
        let signature = Signature {
            type_parameters: function.type_parameters.as_deref(),
            parameters: &function.params,
            result: function.return_type.as_deref(),
        };
        let stated_this = (function.this_param.as_ref()).and_then(|it| it.type_annotation.as_ref());
        this.takes_members &= stated_this.is_none();
        let returns = self.callable(signature, this, |reader| {
            if let Some(stated) = stated_this {
                reader.frame.this.value = reader.of_type(&stated.type_annotation);
            }
            (function.body.iter()).for_each(|body| reader.visit_statements(&body.statements));
        });
        if function.generator {
            ExprId::UNKNOWN
        } else {
            returns
        }
    }

    pub fn function(&mut self, function: &ast::Function, this: This) -> ExprId {
        // The name of a function expression is seen only inside it.
        let outer = match function.id.is_some() && function.is_expression() {
            true => self.out.enter(ScopeKind::Block),
            false => self.out.scope,
        };
        let returns = self.function_result(function, this);
        let value = self.out.add(Expr::Function { returns });
        (function.id.iter()).for_each(|id| self.declare(id, Space::VALUE, value));
        self.out.scope = outer;
        value
    }

    pub fn declare(&mut self, id: &ast::BindingIdentifier, space: Space, value: ExprId) {
        (self.out).bind(&id.name, span(id), space, Meaning::Declared(value));
    }

    pub fn give_back(&mut self, result: &ast::Expression) {
        let value = match self.expecting(result, self.frame.stated_result) {
            _ if matches!(result, ast::Expression::ThisExpression(_)) => ExprId::RECEIVER,
            value => value,
        };
        self.frame.returns = self.out.either(self.frame.returns, value);
    }
}

impl<'a> Visit<'a> for Reader {
    fn enter_scope(&mut self, _: ScopeFlags, _: &Cell<Option<TheirScope>>) {
        self.out.enter(ScopeKind::Block);
    }

    fn leave_scope(&mut self) {
        self.out.scope = self.out.facts[self.out.scope].parent.unwrap_or(Facts::TOP);
    }

    fn visit_expression(&mut self, it: &ast::Expression<'a>) {
        self.value(it);
    }

    fn visit_member_expression(&mut self, it: &ast::MemberExpression<'a>) {
        self.member(it);
    }

    fn visit_identifier_reference(&mut self, it: &ast::IdentifierReference<'a>) {
        self.out.name(&it.name, span(it), Space::VALUE);
    }

    fn visit_simple_assignment_target(&mut self, it: &ast::SimpleAssignmentTarget<'a>) {
        if let ast::SimpleAssignmentTarget::AssignmentTargetIdentifier(variable) = it {
            self.out
                .facts
                .reassigned
                .push(variable.name.as_str().into());
        }
        walk::walk_simple_assignment_target(self, it);
    }

    fn visit_binding_identifier(&mut self, it: &ast::BindingIdentifier<'a>) {
        self.declare(it, BOTH, ExprId::UNKNOWN);
    }

    fn visit_binding_pattern(&mut self, it: &ast::BindingPattern<'a>) {
        self.pattern(it, self.out.scope, Meaning::Assigned(ExprId::UNKNOWN));
    }

    fn visit_function(&mut self, it: &ast::Function<'a>, _: ScopeFlags) {
        self.function(it, This::UNKNOWN);
    }

    fn visit_class(&mut self, it: &ast::Class<'a>) {
        self.class(it);
    }

    fn visit_formal_parameter(&mut self, it: &ast::FormalParameter<'a>) {
        self.parameter(it);
    }

    fn visit_variable_declaration(&mut self, it: &ast::VariableDeclaration<'a>) {
        self.variables(it, ExprId::UNKNOWN);
    }

    fn visit_for_of_statement(&mut self, it: &ast::ForOfStatement<'a>) {
        let all = self.value(&it.right);
        let (element, outer) = (
            self.out.add(Expr::Element(all)),
            self.out.enter(ScopeKind::Block),
        );
        match &it.left {
            ast::ForStatementLeft::VariableDeclaration(left) => self.variables(left, element),
            left => self.visit_for_statement_left(left),
        }
        self.visit_statement(&it.body);
        self.out.scope = outer;
    }

    fn visit_return_statement(&mut self, it: &ast::ReturnStatement<'a>) {
        it.argument.iter().for_each(|result| self.give_back(result));
    }

    fn visit_assignment_target_property_identifier(
        &mut self,
        it: &ast::AssignmentTargetPropertyIdentifier<'a>,
    ) {
        let (name, at) = (&it.binding.name, span(&it.binding));
        (self.out).with_form(Form::ShorthandKey, |out| {
            out.member(ExprId::UNKNOWN, name, at, Space::VALUE)
        });
        (self.out).with_form(Form::ShorthandValue, |out| out.name(name, at, Space::VALUE));
        it.init.iter().for_each(|it| self.visit_expression(it));
    }

    fn visit_assignment_target_property_property(
        &mut self,
        it: &ast::AssignmentTargetPropertyProperty<'a>,
    ) {
        if let Some((name, at)) = self.key(&it.name) {
            self.out.member(ExprId::UNKNOWN, &name, at, Space::VALUE);
        }
        self.visit_assignment_target_maybe_default(&it.binding);
    }

    fn visit_jsx_member_expression(&mut self, it: &ast::JSXMemberExpression<'a>) {
        self.tag(it);
    }

    fn visit_jsx_attribute(&mut self, it: &ast::JSXAttribute<'a>) {
        if let ast::JSXAttributeName::Identifier(written) = &it.name {
            let (callee, name) = (ExprId::UNKNOWN, written.name.as_str().into());
            self.out
                .note(span(&**written), Expr::Keyword { callee, name });
        }
        walk::walk_jsx_attribute(self, it);
    }

    fn visit_module_declaration(&mut self, it: &ast::ModuleDeclaration<'a>) {
        self.module_declaration(it);
    }

    fn visit_ts_import_equals_declaration(&mut self, it: &ast::TSImportEqualsDeclaration<'a>) {
        self.import_equals(it);
    }

    fn visit_ts_type(&mut self, it: &ast::TSType<'a>) {
        self.of_type(it);
    }

    fn visit_ts_type_name(&mut self, it: &ast::TSTypeName<'a>) {
        self.type_name(it, Space::TYPE);
    }

    fn visit_ts_type_parameter(&mut self, it: &ast::TSTypeParameter<'a>) {
        let bound = it.constraint.as_ref().map(|it| self.of_type(it));
        it.default.iter().for_each(|it| self.visit_ts_type(it));
        let value = (self.out).either(bound.unwrap_or(ExprId::NOTHING), ExprId::UNKNOWN);
        self.declare(&it.name, Space::TYPE, value);
    }

    fn visit_ts_type_alias_declaration(&mut self, it: &ast::TSTypeAliasDeclaration<'a>) {
        self.type_alias(it);
    }

    fn visit_ts_interface_declaration(&mut self, it: &ast::TSInterfaceDeclaration<'a>) {
        self.interface(it);
    }

    fn visit_ts_enum_declaration(&mut self, it: &ast::TSEnumDeclaration<'a>) {
        self.enumeration(it);
    }

    fn visit_ts_namespace_declaration(&mut self, it: &ast::TSNamespaceDeclaration<'a>) {
        self.namespace(it);
    }
}
