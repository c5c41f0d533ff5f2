//! What an expression may be, as far as annotations, constructors and assignments make it plain.

use super::{Def, Owner, Resolution, Resolver, Source, Value};
use crate::facts::{Expr, ExprId, Meaning, ScopeKind};
use crate::project::FileId;

/// An expression that could be more things than this is as good as unknown.
const MOST_VALUES: usize = 24;

impl Resolver<'_> {
    pub(super) fn values(&mut self, file: FileId, expr: ExprId) -> Vec<Value> {
        if let Some(known) = self.values.get(&(file, expr)) {
            return known.clone();
        }
        // A variable may be assigned from itself.
        self.values.insert((file, expr), vec![Value::Unknown]);
        let mut values = Vec::new();
        let all = self.deeper(|this| this.evaluate(file, expr));
        for value in all.unwrap_or(vec![Value::Unknown]) {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        if values.len() > MOST_VALUES {
            values = vec![Value::Unknown];
        }
        self.values.insert((file, expr), values.clone());
        values
    }

    fn evaluate(&mut self, file: FileId, expr: ExprId) -> Vec<Value> {
        let (facts, rules) = (self.project.facts(file), self.project.rules);
        match facts[expr] {
            Expr::Unknown | Expr::Keyword { .. } | Expr::Otherwise(..) => vec![Value::Unknown],
            Expr::Foreign => vec![Value::Foreign],
            Expr::Nothing => Vec::new(),
            Expr::Receiver => vec![Value::Receiver],
            Expr::Name { .. } | Expr::Bound(_) | Expr::Module(_) | Expr::Required(_) => {
                let resolution = self.resolve(file, expr);
                self.values_of(resolution)
            }
            Expr::Member { object, .. } => {
                let resolution = self.resolve(file, expr);
                let values = self.values_of(resolution);
                self.on_receiver(values, file, Some(object))
            }
            Expr::Scope(scope) => vec![match facts[scope].kind {
                ScopeKind::Module => Value::Namespace(Owner(file, scope)),
                ScopeKind::Object => Value::Instance(Owner(file, scope)),
                _ => Value::Class(Owner(file, scope)),
            }],
            Expr::Super(class) => vec![Value::Super(Owner(file, class))],
            Expr::Function { returns } => vec![Value::Function { file, returns }],
            Expr::List(element) => vec![Value::List { file, element }],
            Expr::Call(callee) | Expr::New(callee) => {
                let constructs = matches!(facts[expr], Expr::New(_));
                let values = self.each(file, callee, |this, value| match value {
                    Value::Class(class) => vec![Value::Instance(class)],
                    Value::Function { file, returns } => this.values(file, returns),
                    Value::Foreign if constructs => vec![Value::Foreign],
                    Value::Module(_) => Vec::new(),
                    _ => vec![Value::Unknown],
                });
                let object = match facts[callee] {
                    Expr::Member { object, .. } => Some(object),
                    _ => None,
                };
                self.on_receiver(values, file, object)
            }
            Expr::Instance(class) => self.each(file, class, |_, value| {
                vec![match value {
                    Value::Class(class) => Value::Instance(class),
                    Value::Foreign if rules.is_dynamic => Value::ForeignOrDerived,
                    other => other,
                }]
            }),
            Expr::Either(first, second) => {
                [self.values(file, first), self.values(file, second)].concat()
            }
            Expr::Element(list) => self.each(file, list, |this, value| match value {
                Value::List { file, element } => this.values(file, element),
                _ => vec![Value::Unknown],
            }),
        }
    }

    fn each(
        &mut self,
        file: FileId,
        expr: ExprId,
        step: impl Fn(&mut Self, Value) -> Vec<Value>,
    ) -> Vec<Value> {
        match self.values(file, expr) {
            none if none.is_empty() => vec![Value::Unknown],
            values => (values.into_iter().flat_map(|value| step(self, value))).collect(),
        }
    }

    /// Puts `object` in the place of each [`Value::Receiver`].
    fn on_receiver(
        &mut self,
        mut values: Vec<Value>,
        file: FileId,
        object: Option<ExprId>,
    ) -> Vec<Value> {
        if values.contains(&Value::Receiver) {
            values.retain(|value| *value != Value::Receiver);
            let object = object.unwrap_or(ExprId::UNKNOWN);
            values.extend(self.each(file, object, |_, value| match value {
                Value::Class(it) | Value::Instance(it) | Value::Super(it) => {
                    vec![Value::Instance(it)]
                }
                _ => vec![Value::Unknown],
            }));
        }
        values
    }

    fn values_of(&mut self, resolution: Resolution) -> Vec<Value> {
        let project = self.project;
        let is_declared = |def: Def| matches!(project.binding(def).meaning, Meaning::Declared(_));
        let has_stated_type = |owner: Owner| {
            resolution.sources.iter().any(|source| {
                matches!(*source, Source::Binding(it) if project.owner(it) == owner && is_declared(it))
            })
        };
        let mut values = Vec::new();
        for source in &resolution.sources {
            let def = match source {
                Source::Value(value) => {
                    values.push(value.clone());
                    continue;
                }
                Source::Binding(def) => *def,
            };
            match (project.binding(def).meaning, project.owner(def)) {
                (Meaning::Assigned(_), owner) if has_stated_type(owner) => {}
                (Meaning::Assigned(value), owner) => {
                    values.extend(self.values(def.0, value));
                    // Anyone may assign something else to a member.
                    values.extend(project.scope(owner).has_members().then_some(Value::Unknown));
                }
                (Meaning::Declared(value) | Meaning::Link(value), _) => {
                    values.extend(self.values(def.0, value));
                }
            }
        }
        values
    }
}
