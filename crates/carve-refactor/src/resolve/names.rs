//! Plain names: through scopes, imports and exports.

use super::{Def, Owner, Referent, Resolution, Resolver, Source, Symbol, Value};
use crate::facts::{BindingId, Expr, ExprId, Facts, Meaning, ScopeKind, Space, Traits};
use crate::project::FileId;
use crate::rules::Module;

/// The offset at which all of a scope has run.
pub(super) const END: u32 = u32::MAX - 1;

/// The name under which a module keeps the one value that it exports in place of all others.
pub(crate) const WHOLE_EXPORT: &str = "=";

impl Resolver<'_> {
    /// An import stands for whatever has its name, so `wanted` says which kinds matter here.
    pub(super) fn resolve_in(&mut self, file: FileId, expr: ExprId, wanted: Space) -> Resolution {
        let project = self.project;
        let step = |this: &mut Self| match &project.facts(file)[expr] {
            &Expr::Name {
                ref name,
                scope,
                space,
                at,
            } => this.plain_name(Owner(file, scope), name, space & wanted, at),
            Expr::Member {
                object,
                name,
                space,
            } => this.member(file, *object, name, *space & wanted),
            Expr::Keyword { callee, name } => this.keyword(file, *callee, name),
            &Expr::Otherwise(member, name) => {
                let mut found = this.resolve_in(file, member, wanted);
                if found.referents.is_empty()
                    && (found.is_open || project.rules.inherits_plain_names)
                {
                    found.merge(this.resolve_in(file, name, wanted));
                }
                found
            }
            &Expr::Bound(binding) => this.bound(Def(file, binding), wanted),
            Expr::Module(spelling) => {
                Resolution::of_value(Value::Module(project.module(file, spelling)))
            }
            Expr::Required(spelling) => this.required(project.module(file, spelling), wanted),
            _ => Resolution {
                sources: Vec::from_iter(this.values(file, expr).into_iter().map(Source::Value)),
                ..Resolution::default()
            },
        };
        self.deeper(step).unwrap_or_else(Resolution::open)
    }

    /// What a name stands for at the top of a file, once all of that has run.
    pub fn top_level(&mut self, file: FileId, name: &str) -> Resolution {
        self.plain_name(Owner(file, Facts::TOP), name, Space::all(), END)
    }

    /// What others get by importing a name from a file.
    pub fn exported(&mut self, file: FileId, name: &str) -> Resolution {
        self.export_of(
            &Value::Module(Module::File(file)),
            name,
            Space::all(),
            false,
        )
    }

    /// Whether an expression may be the module that is in the file `module`.
    pub fn is_module(&mut self, file: FileId, expr: ExprId, module: FileId) -> bool {
        (self.values(file, expr)).contains(&Value::Module(Module::File(module)))
    }

    fn bound(&mut self, def: Def, wanted: Space) -> Resolution {
        let (binding, owner) = (self.project.binding(def), self.project.owner(def));
        match binding.traits.contains(Traits::ATTRIBUTE) {
            true => self.member_of(&Value::Instance(owner), &binding.name, binding.space),
            false => self.follow(def.0, &[def.1], wanted),
        }
    }

    fn required(&mut self, module: Module, wanted: Space) -> Resolution {
        let mut found = match module {
            Module::File(file) => {
                let exports = Owner(file, self.project.facts(file).exports);
                self.own(exports, WHOLE_EXPORT, wanted, END)
            }
            _ => Resolution::default(),
        };
        found.merge(Resolution::of_value(Value::Module(module)));
        found
    }

    fn plain_name(&mut self, start: Owner, name: &str, space: Space, mut at: u32) -> Resolution {
        let (project, Owner(file, innermost)) = (self.project, start);
        let (facts, rules) = (project.facts(file), project.rules);
        let mut fallback = Resolution::default();
        for id in std::iter::successors(Some(innermost), |&id| facts[id].parent) {
            let (here, scope) = (Owner(file, id), &facts[id]);
            let mut found = match scope.has_members() && rules.inherits_plain_names {
                true => self.inherited(here, 0, name, space),
                false => self.own(here, name, space, at),
            };
            let is_hoisted = || match scope.kind {
                ScopeKind::Function => true,
                ScopeKind::Module => !(rules.is_builtin)(name),
                _ => false,
            };
            if found.is_empty() {
                found = self.starred(here, name, space, &mut fallback);
            }
            if found.is_empty() && rules.is_dynamic && is_hoisted() {
                found = self.own(here, name, space, END);
            }
            if !found.is_empty() {
                return found;
            }
            // A function's body runs later, and sees its surroundings as they are by then.
            if scope.kind == ScopeKind::Function && rules.is_dynamic {
                at = END;
            }
        }
        if let Some(package) = project
            .layout()
            .global(name)
            .filter(|_| space.contains(Space::TYPE))
        {
            return Resolution::of_value(Value::Module(package));
        }
        // A macro is in sight wherever its text has gone before.
        if space == Space::MACRO {
            return Resolution::open();
        }
        if (rules.is_builtin)(name) || !rules.is_dynamic && fallback.is_empty() {
            return Resolution::of_value(Value::Foreign);
        }
        if fallback.is_empty() {
            fallback.sources.push(Source::Value(Value::Unknown));
            fallback.is_unbound = true;
        }
        fallback
    }

    /// Among the bindings of one scope, those that may hold at offset `at`.
    pub(super) fn own(&mut self, owner: Owner, name: &str, space: Space, at: u32) -> Resolution {
        let facts = self.project.facts(owner.0);
        let all = facts.named(owner.1, name, space);
        let all = all.filter(|&id| !facts[id].traits.contains(Traits::ATTRIBUTE));
        let prevails = |&id: &BindingId| facts[id].prevails.range().contains(&(at as usize));
        let latest = all.clone().filter(prevails).last();
        let reaches = |&id: &BindingId| {
            // A stated type holds for later assignments too.
            let states_type = matches!(facts[id].meaning, Meaning::Declared(_))
                && latest.is_some_and(|it| matches!(facts[it].meaning, Meaning::Assigned(_)))
                && self.project.rules.is_dynamic;
            facts[id].traits.contains(Traits::REMOTE)
                || facts[id].visible_from <= at && (Some(id) >= latest || states_type)
        };
        let reaching: Vec<_> = all.filter(reaches).collect();
        self.follow(owner.0, &reaching, space)
    }

    /// What some bindings of one name stand for.
    pub(super) fn follow(&mut self, file: FileId, ids: &[BindingId], space: Space) -> Resolution {
        let facts = self.project.facts(file);
        let mut found = Resolution::default();
        for &id in ids {
            let Some(target) = facts[id].link() else {
                found.merge(Resolution {
                    referents: vec![Referent {
                        symbol: Symbol::Defined(self.project.first_binding(Def(file, id))),
                        is_aliased: false,
                    }],
                    sources: vec![Source::Binding(Def(file, id))],
                    ..Resolution::default()
                });
                continue;
            };
            let mut linked = self.resolve_in(file, target, space);
            let keeps_name = matches!(&facts[target],
                Expr::Name { name, .. } | Expr::Member { name, .. } if *name == facts[id].name);
            for referent in &mut linked.referents {
                referent.is_aliased |= !keeps_name;
            }
            found.merge(linked);
        }
        found
    }

    /// Through a scope's star imports. What modules that cannot be read may hold goes to `unread`.
    fn starred(
        &mut self,
        owner: Owner,
        name: &str,
        space: Space,
        unread: &mut Resolution,
    ) -> Resolution {
        let project = self.project;
        for &star in project.scope(owner).stars.iter().rev() {
            for module in self.star_values(owner, star) {
                let mut found = match module {
                    Value::Class(class) => self.inherited(class, 0, name, space),
                    _ => self.export_of(&module, name, space, true),
                };
                if found.referents.is_empty() && !found.is_empty() {
                    unread.merge(std::mem::take(&mut found));
                }
                if !found.is_empty() {
                    return found;
                }
            }
        }
        Resolution::default()
    }

    /// The path of a star import is not itself looked up through that import.
    fn star_values(&mut self, owner: Owner, star: ExprId) -> Vec<Value> {
        match self.values.get(&(owner.0, star)) {
            Some(known) => known.clone(),
            None if self.is_pending(owner, "*") => Vec::new(),
            None => self.while_pending(owner, "*", |this| this.values(owner.0, star)),
        }
    }

    /// A name that a module offers. Empty if it has none such.
    pub(super) fn export_of(
        &mut self,
        module: &Value,
        name: &str,
        space: Space,
        is_star: bool,
    ) -> Resolution {
        let project = self.project;
        let exports = |file| Owner(file, project.facts(file).exports);
        let mut found = Resolution::default();
        match module {
            Value::Namespace(owner) => return self.export(*owner, name, space, is_star),
            Value::Module(Module::File(file)) => {
                found = self.export(exports(*file), name, space, is_star);
            }
            Value::Module(Module::Folder(folder)) => {
                for &file in project.layout().parts(folder) {
                    if project.text(file).contains(name) {
                        found.merge(self.own(exports(file), name, space, END));
                    }
                }
            }
            Value::Module(Module::Foreign) | Value::Foreign => {
                return Resolution::of_value(Value::Foreign);
            }
            _ => return Resolution::open(),
        }
        if let Value::Module(package) = module
            && found.referents.is_empty()
            && !is_star
            && let Some(inner) = project.layout().submodule(project, package, name)
        {
            return Resolution::of_value(Value::Module(inner));
        }
        found
    }

    fn export(&mut self, owner: Owner, name: &str, space: Space, is_star: bool) -> Resolution {
        let facts = self.project.facts(owner.0);
        let is_private = |id: BindingId| facts[id].traits.contains(Traits::PRIVATE);
        let is_kept_back = is_star && facts.named(owner.1, name, space).any(is_private);
        if is_kept_back || self.is_pending(owner, name) {
            return Resolution::default();
        }
        self.while_pending(owner, name, |this| {
            let (mut found, mut unread) = (this.own(owner, name, space, END), Default::default());
            if found.is_empty() {
                found = this.starred(owner, name, space, &mut unread);
            }
            if found.is_empty() { unread } else { found }
        })
    }

    fn is_pending(&self, owner: Owner, name: &str) -> bool {
        self.pending.iter().any(|it| it.0 == owner && it.1 == name)
    }

    fn while_pending<T: Default>(
        &mut self,
        owner: Owner,
        name: &str,
        step: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.pending.push((owner, name.into()));
        let result = self.deeper(step).unwrap_or_default();
        self.pending.pop();
        result
    }
}
