//! From a platform's accessibility tree to a [`UiMap`]: lasting IDs, filtering, text and diffs.

mod diff;
pub(crate) mod filter;
mod ids;
mod map;
mod render;
mod role;
#[cfg(test)]
mod sketch;
mod tree;

pub use self::diff::{ElementChange, UiMapDiff};
pub(crate) use self::ids::Ids;
pub use self::map::{A11yElementRecord, A11yNode, Look, UiMap, empty_a11y_uimap, populated_uimap};
pub use self::render::quoted;
pub(crate) use self::role::Flags;
pub use self::role::{Role, State};
#[cfg(test)]
pub(crate) use self::sketch::sketch;
pub(crate) use self::tree::{Handle, Node, Quirks, Tree};

/// The deepest that a tree is read. Past it a map is marked as truncated.
pub const AX_DEPTH_CAP: usize = 200;

/// The most nodes read of one window. Past it a map is marked as truncated.
pub const AX_NODE_CAP: usize = 50_000;
