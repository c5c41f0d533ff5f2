//! Members: through a value's class, its bases, and what extends them.

use super::names::{END, WHOLE_EXPORT};
use super::{Def, Owner, Resolution, Resolver, Source, Value};
use crate::facts::{BindingId, ExprId, ScopeKind, Space, Traits};
use crate::project::FileId;
use crate::rules::Module;
use crate::words::Word;

/// A class and its bases, in the order in which a member is looked for.
#[derive(Debug, Clone, Default)]
pub(crate) struct Lineage {
    pub classes: Vec<Owner>,
    /// Whether it also has a base that cannot be read.
    pub is_incomplete: bool,
}

impl Resolver<'_> {
    pub(super) fn member(
        &mut self,
        file: FileId,
        object: ExprId,
        name: &str,
        space: Space,
    ) -> Resolution {
        let (mut found, mut is_missing) = (Resolution::default(), false);
        for value in self.values(file, object) {
            let of_value = self.member_of(&value, name, space);
            // `require` gives a module together with what it exports, and either may have the name.
            is_missing |= of_value.is_empty() && !matches!(value, Value::Module(_));
            found.merge(of_value);
        }
        // A subclass may have it, or it may be added as the program runs.
        if is_missing || found.is_empty() {
            found.merge(Resolution::open());
        }
        found
    }

    /// Empty if the value has no such member.
    pub(super) fn member_of(&mut self, value: &Value, name: &str, space: Space) -> Resolution {
        let is_extensible = self.project.rules.precedes_extension.is_some();
        match *value {
            Value::Module(Module::File(file)) if name == "default" => {
                self.default_export(file, space)
            }
            Value::Module(_) | Value::Namespace(_) => self.export_of(value, name, space, false),
            Value::Class(class) => match self.inherited(class, 0, name, Space::STATIC) {
                none if none.is_empty() => self.inherited(class, 0, name, space),
                found => found,
            },
            Value::Instance(class) => self.inherited(class, 0, name, space),
            Value::Super(class) => self.inherited(class, 1, name, space),
            Value::Foreign if space == Space::TYPE => Resolution::of_value(Value::Foreign),
            Value::Foreign | Value::List { .. } if is_extensible && self.extends_foreign(name) => {
                Resolution::open()
            }
            Value::Foreign | Value::List { .. } => Resolution::foreign_member(),
            Value::ForeignOrDerived => Resolution {
                is_open: true,
                ..Resolution::foreign_member()
            },
            Value::Function { .. } | Value::Receiver | Value::Unknown => Resolution::open(),
        }
    }

    /// A module without a default export gives what `require` would.
    fn default_export(&mut self, file: FileId, space: Space) -> Resolution {
        let (module, facts) = (Value::Module(Module::File(file)), self.project.facts(file));
        let mut found = self.export_of(&module, "default", space, false);
        if found.is_empty() {
            found = self.own(Owner(file, facts.exports), WHOLE_EXPORT, space, END);
            found.sources.push(Source::Value(module));
        }
        found
    }

    /// A keyword argument names a field if the class leaves it to the language to take it.
    pub(super) fn keyword(&mut self, file: FileId, callee: ExprId, name: &str) -> Resolution {
        let initializer = self.project.rules.initializer.unwrap_or("");
        let mut found = Resolution::default();
        for value in self.values(file, callee) {
            match value {
                Value::Class(class) => {
                    if (self.inherited(class, 0, initializer, Space::all())).is_empty() {
                        found.merge(self.inherited(class, 0, name, Space::all()));
                    }
                }
                Value::Function { .. } => {}
                _ => found.is_open = true,
            }
        }
        found
    }

    /// The member of the first class that has it, passing over `skip` classes.
    pub(super) fn inherited(
        &mut self,
        class: Owner,
        skip: usize,
        name: &str,
        space: Space,
    ) -> Resolution {
        let project = self.project;
        // Assigning to `self.name` defines it only if no class states it.
        let mut assigned = None;
        for owner in self.lineage(class).classes.into_iter().skip(skip) {
            let facts = project.facts(owner.0);
            let all: Vec<_> = facts.named(owner.1, name, space).collect();
            let is_attribute = |&id: &BindingId| facts[id].traits.contains(Traits::ATTRIBUTE);
            if !all.iter().all(is_attribute) {
                return self.follow(owner.0, &all, space);
            } else if !all.is_empty() {
                assigned = Some((owner.0, all));
            } else if let Some(found) = self.added(owner, name, space) {
                return found;
            }
        }
        assigned.map_or_else(Resolution::default, |(file, all)| {
            self.follow(file, &all, space)
        })
    }

    /// The member that an extension adds to a class.
    fn added(&mut self, class: Owner, name: &str, space: Space) -> Option<Resolution> {
        let project = self.project;
        let mut found = self.extension_members(name);
        found.retain(|&def| {
            project.binding(def).space.intersects(space)
                && self.extended(project.owner(def)).contains(&class)
        });
        // A type's own method comes before a trait's. Between traits, only types could decide.
        let is_own = |def: &Def| project.scope(project.owner(*def)).bases.is_empty();
        if found.iter().any(is_own) {
            found.retain(is_own);
        } else if found.len() > 1 {
            return Some(Resolution::open());
        }
        let each = found.into_iter();
        each.map(|Def(file, id)| self.follow(file, &[id], space))
            .reduce(|mut all, one| {
                all.merge(one);
                all
            })
    }

    /// Whether the project adds a member of this name to a type that is not its own.
    fn extends_foreign(&mut self, name: &str) -> bool {
        let (project, members) = (self.project, self.extension_members(name));
        (members.into_iter()).any(|def| self.extended(project.owner(def)).is_empty())
    }

    /// The members of this name in all of the project's extensions.
    fn extension_members(&mut self, name: &str) -> Vec<Def> {
        let project = self.project;
        let Some(precedes) = project.rules.precedes_extension else {
            return Vec::new();
        };
        let find = || {
            let word = Word::new(name);
            let may_define = |&file: &FileId| {
                let text = project.text(file);
                word.places(text).any(|at| precedes(&text[..at.start]))
            };
            let in_file = |file| {
                let facts = project.facts(file);
                let named = facts.bindings().filter(move |(_, binding)| {
                    binding.name == name
                        && matches!(facts[binding.scope].kind, ScopeKind::Extension(_))
                });
                named.map(move |(id, _)| Def(file, id))
            };
            Vec::from_iter(project.suspects(name).filter(may_define).flat_map(in_file))
        };
        project.extension_members(name, find)
    }

    /// The classes to which a scope's members belong.
    pub fn extended(&mut self, owner: Owner) -> Vec<Owner> {
        let ScopeKind::Extension(class) = self.project.scope(owner).kind else {
            return vec![owner];
        };
        let values = self.values(owner.0, class);
        values.iter().filter_map(Value::class).collect()
    }

    pub fn lineage(&mut self, class: Owner) -> Lineage {
        if let Some(known) = self.lineages.get(&class) {
            return known.clone();
        }
        let mut lineage = Lineage {
            classes: vec![class],
            is_incomplete: false,
        };
        // `class A(A)` must find this rather than start again.
        self.lineages.insert(class, lineage.clone());
        for &base in &self.project.scope(class).bases {
            for value in self.values(class.0, base) {
                let inherited = (value.class()).and_then(|it| self.deeper(|this| this.lineage(it)));
                let Some(mut inherited) = inherited else {
                    lineage.is_incomplete = true;
                    continue;
                };
                // A shared base comes after every class that extends it.
                inherited.classes.retain(|&it| it != class);
                lineage.classes.retain(|it| !inherited.classes.contains(it));
                lineage.classes.extend(inherited.classes);
                lineage.is_incomplete |= inherited.is_incomplete;
            }
        }
        self.lineages.insert(class, lineage.clone());
        lineage
    }

    /// Whether instances of a class have a member of this name, or may have.
    pub fn may_have(&mut self, class: Owner, name: &str) -> bool {
        self.lineage(class).is_incomplete
            || !(self.inherited(class, 0, name, Space::all())).is_empty()
    }
}

impl Value {
    fn class(&self) -> Option<Owner> {
        match *self {
            Self::Class(class) | Self::Instance(class) => Some(class),
            _ => None,
        }
    }
}
