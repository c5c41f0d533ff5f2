//! The resolver: from a name that is written somewhere to what it stands for.
//!
//! It knows no language. Plain names are found through scopes and imports (`names.rs`). A member
//! needs the value before its dot (`values.rs`), and is then found through that value's class and
//! its bases (`members.rs`). Whatever cannot be worked out is said to be open, never guessed.

mod members;
mod names;
mod values;

pub(crate) use names::WHOLE_EXPORT;
use rustc_hash::FxHashMap;

use crate::facts::{Binding, BindingId, ExprId, Name, Scope, ScopeId, Space};
use crate::project::{FileId, Project};
use crate::rules::Module;

/// How many steps deep a question may lead before its answer is unknown.
const DEPTH_LIMIT: usize = 150;

/// A binding anywhere in the project.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Def(pub FileId, pub BindingId);

/// A scope anywhere in the project.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Owner(pub FileId, pub ScopeId);

/// What a name can stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Symbol {
    /// All the bindings of one name in one scope, known by the first.
    Defined(Def),
    Module(FileId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Referent {
    pub symbol: Symbol,
    /// Whether an import or export on the way gave it another name.
    pub is_aliased: bool,
}

/// What a name stands for. There are several answers if it depends on how the program runs.
#[derive(Debug, Clone, Default)]
pub(crate) struct Resolution {
    pub referents: Vec<Referent>,
    /// Whether it may be something outside the project.
    pub is_foreign: bool,
    /// Whether it may be anything at all.
    pub is_open: bool,
    /// Whether nothing in sight defines it.
    pub is_unbound: bool,
    /// Where its value comes from.
    sources: Vec<Source>,
}

#[derive(Debug, Clone)]
enum Source {
    Binding(Def),
    Value(Value),
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Value {
    Module(Module),
    /// A module inside a file.
    Namespace(Owner),
    Class(Owner),
    Instance(Owner),
    Super(Owner),
    Function {
        file: FileId,
        returns: ExprId,
    },
    List {
        file: FileId,
        element: ExprId,
    },
    Receiver,
    Foreign,
    /// Said to be of a foreign class, which one of the project's may extend.
    ForeignOrDerived,
    Unknown,
}

/// Answers questions on one thread, and remembers them.
pub(crate) struct Resolver<'p> {
    pub project: &'p Project<'p>,
    values: FxHashMap<(FileId, ExprId), Vec<Value>>,
    lineages: FxHashMap<Owner, members::Lineage>,
    /// The exports that are being looked up. Imports can go round in a circle.
    pending: Vec<(Owner, Name)>,
    depth: usize,
}

impl Resolution {
    fn open() -> Self {
        Self::of_value(Value::Unknown)
    }

    fn of_value(value: Value) -> Self {
        let symbol = match value {
            Value::Module(Module::File(file)) => Some(Symbol::Module(file)),
            _ => None,
        };
        Self {
            referents: Vec::from_iter(symbol.map(|symbol| Referent {
                symbol,
                is_aliased: false,
            })),
            is_foreign: matches!(value, Value::Foreign | Value::Module(Module::Foreign)),
            is_open: matches!(value, Value::Unknown | Value::Module(Module::Unknown)),
            is_unbound: false,
            sources: vec![Source::Value(value)],
        }
    }

    /// A member of something foreign, which may hold anything.
    fn foreign_member() -> Self {
        Self {
            is_foreign: true,
            sources: vec![Source::Value(Value::Unknown)],
            ..Self::default()
        }
    }

    fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    fn merge(&mut self, other: Self) {
        self.referents.extend(other.referents);
        self.referents.sort();
        self.referents.dedup();
        self.is_foreign |= other.is_foreign;
        self.is_open |= other.is_open;
        self.is_unbound |= other.is_unbound;
        self.sources.extend(other.sources);
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.referents.iter().map(|referent| referent.symbol)
    }
}

impl<'p> Resolver<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        Self {
            project,
            values: FxHashMap::default(),
            lineages: FxHashMap::default(),
            pending: Vec::new(),
            depth: 0,
        }
    }

    /// What the name that `expr` ends in stands for.
    pub fn resolve(&mut self, file: FileId, expr: ExprId) -> Resolution {
        self.resolve_in(file, expr, Space::all())
    }

    /// Runs `step`, unless the question has led too far already.
    fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.depth < DEPTH_LIMIT).then(|| {
            self.depth += 1;
            let result = step(self);
            self.depth -= 1;
            result
        })
    }
}

impl Project<'_> {
    pub(crate) fn binding(&self, Def(file, binding): Def) -> &Binding {
        &self.facts(file)[binding]
    }

    pub(crate) fn scope(&self, Owner(file, scope): Owner) -> &Scope {
        &self.facts(file)[scope]
    }

    pub(crate) fn owner(&self, def: Def) -> Owner {
        Owner(def.0, self.binding(def).scope)
    }

    /// The first of the bindings that together are one symbol.
    pub(crate) fn first_binding(&self, def: Def) -> Def {
        let (facts, binding) = (self.facts(def.0), self.binding(def));
        let mut all = facts.named(binding.scope, &binding.name, binding.space);
        all.find(|&id| facts[id].link().is_none())
            .map_or(def, |first| Def(def.0, first))
    }
}
