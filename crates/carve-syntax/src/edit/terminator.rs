//! The `;` or `,` that is part of a member, and that it needs before another can follow.

use super::body::Body;
use crate::language::Separator;
use crate::node::Node;

impl Body<'_> {
    /// What `member`, which is or will be one of its own, lacks at its end.
    pub fn missing_terminator(self, member: Node) -> Option<&'static str> {
        let source = member.source();
        let ending = |node: Node| {
            [";", ","]
                .into_iter()
                .find(|it| node.source().ends_with(it))
        };
        match self.container().separator {
            _ if ending(member).is_some() => None,
            Separator::Either => self.members().find_map(ending),
            Separator::CommaOrBlock => (!source.ends_with('}')).then_some(","),
            _ => self
                .language()
                .terminated
                .contains(&member.outer_kind())
                .then_some(";"),
        }
    }
}
