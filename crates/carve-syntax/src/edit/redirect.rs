//! Where a method goes that is inserted into a type which cannot hold it.
//!
//! ```text
//! struct Tank(u8);            struct Tank(u8);
//!
//! impl Tank {          →      impl Tank {
//!     fn fill() {}                fn fill() {}
//! }
//!                                 fn drain() {}
//!                             }
//! ```

use super::fitted::Fitted;
use super::frame::Frame;
use super::{Place, Side, fit, governed};
use crate::language::Role;
use crate::limit::Limit;
use crate::node::Node;

impl Place<'_> {
    /// Itself, or the type's `impl`, or the place after the type's other methods.
    pub(super) fn for_snippet(self, snippet: &str) -> Result<Self, Limit> {
        let Self { side, node } = self;
        if let Some(node) = governed::label_of(node) {
            return Ok(Self { side, node });
        }
        let is_into_type = matches!(side, Side::Start | Side::End) && node.role() == Role::Class;
        let Some(((outer, _), name)) = node.membership().zip(node.name()).filter(|_| is_into_type)
        else {
            return Ok(self);
        };
        if !node.language().methods_stand_apart {
            return Ok(self);
        }
        let beside = Fitted::new(
            &Frame::for_members(outer, ""),
            fit::trim(snippet).to_owned(),
        )?;
        let nodes = beside.nodes();
        let Some(method) = nodes.first().filter(|it| it.role() == Role::Function) else {
            return Ok(self);
        };
        let takes_functions =
            |node: Node| node.body().is_some_and(|it| !it.container().has_commas());
        // `impl Tank`, and not `impl Display for Tank`.
        let is_own_block = |it: &Node| {
            it.extended_type() == Some(name)
                && it
                    .name()
                    .and_then(|it| it.split_once(' '))
                    .is_some_and(|it| it.1 == name)
        };
        let last_method = outer
            .members()
            .filter(|it| it.qualifier() == Some(name))
            .last();
        Ok(match outer.members().find(is_own_block) {
            _ if method.qualifier() == Some(name) => Place {
                side: Side::After,
                node: last_method.filter(|_| side == Side::End).unwrap_or(node),
            },
            Some(block) if !takes_functions(node) => Place { side, node: block },
            _ => self,
        })
    }
}
