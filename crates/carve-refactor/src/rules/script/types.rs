//! TypeScript's types, as the values that they describe.

use oxc_ast::ast::{self, TSSignature, TSType};
use oxc_ast_visit::{Visit, walk};

use super::reader::{BOTH, Reader, Signature, This, span};
use crate::facts::{Expr, ExprId, Meaning, ScopeId, ScopeKind, Space, Traits};
use crate::rules::is_among;

/// These have the members of their first argument. A promise is as good as awaited.
const WRAPPERS: &str = "Promise Readonly Partial Required NonNullable Awaited Pick Omit";
const COLLECTIONS: &str = "Array ReadonlyArray Set ReadonlySet";
const PLAIN: &str = "Map ReadonlyMap WeakMap Date RegExp";

impl Reader {
    pub fn result_type(&mut self, stated: &TSType) -> ExprId {
        match stated {
            TSType::TSThisType(_) => ExprId::RECEIVER,
            _ => self.of_type(stated),
        }
    }

    pub fn of_type(&mut self, stated: &TSType) -> ExprId {
        match stated {
            TSType::TSTypeReference(it) => self.reference(it),
            TSType::TSUnionType(it) => self.any_of(&it.types),
            TSType::TSIntersectionType(it) => self.any_of(&it.types),
            TSType::TSParenthesizedType(it) => self.of_type(&it.type_annotation),
            TSType::TSArrayType(it) => {
                let element = self.of_type(&it.element_type);
                self.out.add(Expr::List(element))
            }
            TSType::TSTypeOperatorType(it)
                if it.operator == ast::TSTypeOperatorOperator::Readonly =>
            {
                self.of_type(&it.type_annotation)
            }
            TSType::TSTypeLiteral(it) => {
                let scope = self.out.new_scope(ScopeKind::Interface, None);
                self.signatures(&it.members, scope);
                self.out.instance_of_scope(scope)
            }
            TSType::TSFunctionType(it) => {
                let signature = Signature {
                    type_parameters: it.type_parameters.as_deref(),
                    parameters: &it.params,
                    result: Some(&it.return_type),
                };
                let returns = self.signature(signature, it.this_param.as_deref());
                self.out.add(Expr::Function { returns })
            }
            TSType::TSIndexedAccessType(it)
                if let TSType::TSLiteralType(index) = &it.index_type
                    && let ast::TSLiteral::StringLiteral(key) = &index.literal =>
            {
                let object = self.of_type(&it.object_type);
                self.quoted_member(object, key)
            }
            TSType::TSTypeQuery(it) => {
                (it.type_arguments.iter())
                    .for_each(|it| self.visit_ts_type_parameter_instantiation(it));
                match &it.expr_name {
                    ast::TSTypeQueryExprName::TSImportType(import) => self.import_type(import),
                    name => self.type_name(name.to_ts_type_name(), Space::VALUE),
                }
            }
            TSType::TSImportType(it) => {
                let class = self.import_type(it);
                self.out.add(Expr::Instance(class))
            }
            TSType::TSThisType(_) => self.frame.this.value,
            TSType::TSNullKeyword(_) | TSType::TSUndefinedKeyword(_) | TSType::TSVoidKeyword(_) => {
                ExprId::NOTHING
            }
            TSType::TSStringKeyword(_)
            | TSType::TSNumberKeyword(_)
            | TSType::TSBooleanKeyword(_) => ExprId::FOREIGN,
            _ => {
                walk::walk_ts_type(self, stated);
                ExprId::UNKNOWN
            }
        }
    }

    fn any_of(&mut self, types: &[TSType]) -> ExprId {
        types.iter().fold(ExprId::NOTHING, |others, one| {
            let one = self.of_type(one);
            self.out.either(others, one)
        })
    }

    fn reference(&mut self, reference: &ast::TSTypeReference) -> ExprId {
        let class = self.type_name(&reference.type_name, Space::TYPE);
        let arguments = reference.type_arguments.iter().flat_map(|it| &it.params);
        let arguments: Vec<_> = arguments.map(|it| self.of_type(it)).collect();
        let name = match &reference.type_name {
            ast::TSTypeName::IdentifierReference(it) => it.name.as_str(),
            _ => "",
        };
        match arguments[..] {
            [first, ..] if is_among(WRAPPERS, name) => first,
            [element] if is_among(COLLECTIONS, name) => self.out.add(Expr::List(element)),
            _ if is_among(PLAIN, name) => self.out.add(Expr::New(class)),
            _ => self.out.add(Expr::Instance(class)),
        }
    }

    pub fn type_name(&mut self, name: &ast::TSTypeName, space: Space) -> ExprId {
        match name {
            ast::TSTypeName::IdentifierReference(it) => self.out.name(&it.name, span(&**it), space),
            ast::TSTypeName::QualifiedName(it) => self.qualified_name(it, space),
            ast::TSTypeName::ThisExpression(_) => self.frame.this.value,
        }
    }

    pub fn qualified_name(&mut self, name: &ast::TSQualifiedName, space: Space) -> ExprId {
        let object = self.type_name(&name.left, space);
        (self.out).member(object, &name.right.name, span(&name.right), space)
    }

    fn import_type(&mut self, import: &ast::TSImportType) -> ExprId {
        let (module, mut steps) = (self.module(&import.source), Vec::new());
        let mut rest = import.qualifier.as_ref();
        while let Some(qualifier) = rest {
            let (step, left) = match qualifier {
                ast::TSImportTypeQualifier::Identifier(it) => (&**it, None),
                ast::TSImportTypeQualifier::QualifiedName(it) => (&it.right, Some(&it.left)),
            };
            steps.push(step);
            rest = left;
        }
        (import.type_arguments.iter())
            .for_each(|it| self.visit_ts_type_parameter_instantiation(it));
        (steps.iter()).rfold(module, |object, it| {
            self.out.member(object, &it.name, span(*it), BOTH)
        })
    }

    pub fn type_alias(&mut self, alias: &ast::TSTypeAliasDeclaration) {
        let outer = self.out.enter(ScopeKind::Block);
        (alias.type_parameters.iter()).for_each(|it| self.visit_ts_type_parameter_declaration(it));
        let value = self.of_type(&alias.type_annotation);
        self.out.scope = outer;
        self.declare(&alias.id, Space::TYPE, value);
    }

    pub fn interface(&mut self, interface: &ast::TSInterfaceDeclaration) {
        let scope = self.out.new_scope(ScopeKind::Interface, None);
        let value = self.out.add(Expr::Scope(scope));
        self.declare(&interface.id, Space::TYPE, value);
        let outer = self.out.enter(ScopeKind::Block);
        (interface.type_parameters.iter())
            .for_each(|it| self.visit_ts_type_parameter_declaration(it));
        for heritage in &interface.extends {
            let base = self.type_name(&heritage.type_name, Space::TYPE);
            self.add_base(scope, base, heritage.type_arguments.as_deref());
        }
        self.signatures(&interface.body.body, scope);
        self.out.scope = outer;
    }

    fn signature(&mut self, signature: Signature, this: Option<&ast::TSThisParameter>) -> ExprId {
        self.callable(signature, This::UNKNOWN, |reader| {
            this.iter()
                .for_each(|it| reader.visit_ts_this_parameter(it));
        })
    }

    fn signatures(&mut self, members: &[TSSignature], scope: ScopeId) {
        for member in members {
            let (key, value, is_optional) = match member {
                TSSignature::TSPropertySignature(it) => {
                    let stated = it.type_annotation.as_ref();
                    let value =
                        stated.map_or(ExprId::UNKNOWN, |it| self.of_type(&it.type_annotation));
                    (&it.key, value, it.optional)
                }
                TSSignature::TSMethodSignature(it) => {
                    let signature = Signature {
                        type_parameters: it.type_parameters.as_deref(),
                        parameters: &it.params,
                        result: it.return_type.as_deref(),
                    };
                    let returns = self.signature(signature, it.this_param.as_deref());
                    let value = match it.kind {
                        ast::TSMethodSignatureKind::Method => {
                            self.out.add(Expr::Function { returns })
                        }
                        _ => returns,
                    };
                    (&it.key, value, it.optional)
                }
                other => {
                    self.visit_ts_signature(other);
                    continue;
                }
            };
            if let Some((name, at)) = self.key(key) {
                let binding =
                    (self.out).bind_in(scope, &name, at, Space::VALUE, Meaning::Declared(value));
                binding.traits.set(Traits::OPTIONAL, is_optional);
            }
        }
    }
}
