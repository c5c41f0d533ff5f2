//! What one file says about names, in terms that every language shares.
//!
//! A language's reader turns a syntax tree into [`Facts`]: the scopes, the names bound in them, and
//! each place where a name is written. They depend on the file's text alone, so they can be kept
//! until it changes. For `cart = Cart()` and then `cart.total()`, they are:
//!
//! ```text
//! binding  cart   Assigned(Call(Name(Cart)))
//! use      total  Member(Name(cart), total)
//! ```

mod builder;

use std::ops::{Index, Range};

pub(crate) use builder::Builder;
pub(crate) use compact_str::CompactString as Name;

/// Bytes of a file's text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn holds(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// No file is longer than 32 MB.
impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ScopeId(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BindingId(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ExprId(u32);

impl ExprId {
    pub const UNKNOWN: Self = Self(0);
    pub const FOREIGN: Self = Self(1);
    pub const NOTHING: Self = Self(2);
    pub const RECEIVER: Self = Self(3);
}

bitflags::bitflags! {
    /// One name may stand for a different thing in each of these.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    pub(crate) struct Space: u8 {
        const VALUE = 1;
        const TYPE = 1 << 1;
        /// These two are for languages in which only a value has members that follow a dot.
        const FIELD = 1 << 2;
        const METHOD = 1 << 5;
        const MACRO = 1 << 3;
        /// Where a class and its instances have separate members, as in JavaScript.
        const STATIC = 1 << 4;
    }
}

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Traits: u8 {
        /// Made by assigning to `self.name`, so not a name in the class's body.
        const ATTRIBUTE = 1;
        /// A star import does not bring it along.
        const PRIVATE = 1 << 1;
        /// A type may lack it and still fit the interface.
        const OPTIONAL = 1 << 2;
        /// It says that it overrides something.
        const OVERRIDE = 1 << 3;
        /// Assigned from another scope, at a time that is not known.
        const REMOTE = 1 << 4;
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    /// A file, or a module inside one.
    Module,
    Function,
    Block,
    Class,
    /// Any type that has its members fits it, without saying so.
    Interface,
    /// An object literal.
    Object,
    /// Members that are added to a type from outside its definition.
    Extension(ExprId),
}

#[derive(Debug)]
pub(crate) struct Scope {
    pub kind: ScopeKind,
    /// Where to look next for a plain name.
    pub parent: Option<ScopeId>,
    /// What it extends or implements.
    pub bases: Vec<ExprId>,
    /// The modules whose names it imports wholesale.
    pub stars: Vec<ExprId>,
}

impl Scope {
    pub fn has_members(&self) -> bool {
        !matches!(
            self.kind,
            ScopeKind::Module | ScopeKind::Function | ScopeKind::Block
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// A definition, or a variable with a stated type.
    Declared(ExprId),
    Assigned(ExprId),
    /// An import or an export: the very thing that the expression names.
    Link(ExprId),
}

#[derive(Debug)]
pub(crate) struct Binding {
    pub name: Name,
    /// Where the name is written. Empty if it is not.
    pub span: Span,
    pub scope: ScopeId,
    pub space: Space,
    pub meaning: Meaning,
    pub traits: Traits,
    /// The first offset at which it may hold.
    pub visible_from: u32,
    /// Where it is sure to have replaced the bindings before it.
    pub prevails: Span,
}

impl Binding {
    pub fn link(&self) -> Option<ExprId> {
        match self.meaning {
            Meaning::Link(target) => Some(target),
            _ => None,
        }
    }
}

/// As much of an expression or a type as it takes to find members.
#[derive(Debug, Clone)]
pub(crate) enum Expr {
    Unknown,
    /// A value whose members are surely not the project's, such as a string.
    Foreign,
    /// `None` or `null`.
    Nothing,
    /// As a method's result: whatever it was called on.
    Receiver,
    Name {
        name: Name,
        scope: ScopeId,
        space: Space,
        at: u32,
    },
    Member {
        object: ExprId,
        name: Name,
        space: Space,
    },
    /// The name in a keyword argument, which may be a field.
    Keyword {
        callee: ExprId,
        name: Name,
    },
    /// A name that is a member if there is one such, and otherwise a plain name.
    Otherwise(ExprId, ExprId),
    /// The name in a binding.
    Bound(BindingId),
    /// A module, as an import spells it.
    Module(Name),
    /// What `require` gives for that spelling.
    Required(Name),
    /// A class, an object literal or an inner module.
    Scope(ScopeId),
    /// What `super` means in this class.
    Super(ScopeId),
    Function {
        returns: ExprId,
    },
    Call(ExprId),
    /// A call that surely constructs.
    New(ExprId),
    /// A value of this type, or of a subtype.
    Instance(ExprId),
    Either(ExprId, ExprId),
    /// A built-in collection of these.
    List(ExprId),
    Element(ExprId),
}

/// How a name is written, which decides how it is renamed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Plain,
    /// The member that `{ name }` stands for.
    ShorthandKey,
    /// The same, with this many bytes of keywords before it, as in `{ ref mut name }`.
    ShorthandKeyAfter(u16),
    /// The variable that `{ name }` stands for.
    ShorthandValue,
    /// Inside a quoted annotation or handed to a macro, and so never certain.
    Quoted,
    /// In a string that a function takes as a member's name, as `getattr` does.
    Reflected,
    /// In an annotation that is never evaluated.
    Unevaluated,
    /// In a list of the names that a module exports.
    Listed,
}

/// A place where a name is written.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Use {
    pub span: Span,
    pub expr: ExprId,
    pub form: Form,
}

#[derive(Debug, Default)]
pub(crate) struct Facts {
    scopes: Vec<Scope>,
    bindings: Vec<Binding>,
    exprs: Vec<Expr>,
    /// By scope, then name, then position.
    sorted: Vec<BindingId>,
    pub uses: Vec<Use>,
    /// The names that are assigned to where they are not declared.
    pub reassigned: Vec<Name>,
    /// The scope that other files see.
    pub exports: ScopeId,
    /// Whether its top-level names are seen by other files without an import.
    pub is_global: bool,
    /// Whether some of the file could not be read, so that uses may be missing.
    pub is_partial: bool,
}

impl Facts {
    /// The scope of the file itself.
    pub const TOP: ScopeId = ScopeId(0);

    /// Of a file that cannot be parsed.
    pub fn unreadable() -> Self {
        let mut builder = Builder::new();
        builder.import_all(Self::TOP, ExprId::UNKNOWN);
        builder.finish(true)
    }

    pub fn scopes(&self) -> impl Iterator<Item = (ScopeId, &Scope)> {
        (0..).map(ScopeId).zip(&self.scopes)
    }

    pub fn bindings(&self) -> impl Iterator<Item = (BindingId, &Binding)> {
        (0..).map(BindingId).zip(&self.bindings)
    }

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.exprs.iter()
    }

    pub fn bound_in(&self, scope: ScopeId) -> &[BindingId] {
        let rest = &self.sorted[self.sorted.partition_point(|&id| self[id].scope < scope)..];
        &rest[..rest.partition_point(|&id| self[id].scope == scope)]
    }

    /// The bindings of a name in one scope, in the order in which they were read.
    pub fn named<'a>(
        &'a self,
        scope: ScopeId,
        name: &'a str,
        space: Space,
    ) -> impl Iterator<Item = BindingId> + Clone + 'a {
        let key = |id: BindingId| (self[id].scope, self[id].name.as_str());
        let first = self.sorted.partition_point(|&id| key(id) < (scope, name));
        let all = self.sorted[first..].iter().copied();
        all.take_while(move |&id| key(id) == (scope, name))
            .filter(move |&id| self[id].space.intersects(space))
    }

    /// The binding whose name this use is.
    pub fn bound_by(&self, used: &Use) -> Option<&Binding> {
        match self[used.expr] {
            Expr::Bound(binding) => Some(&self[binding]),
            _ => None,
        }
    }
}

impl Index<ScopeId> for Facts {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }
}

impl Index<BindingId> for Facts {
    type Output = Binding;

    fn index(&self, id: BindingId) -> &Binding {
        &self.bindings[id.0 as usize]
    }
}

impl Index<ExprId> for Facts {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.0 as usize]
    }
}
