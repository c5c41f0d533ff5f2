//! Every `else` as a clause of its own, however the grammar nests it.

use tree_sitter::Node;

use super::build::{Builder, Child, Context};
use super::describe::{Description, own_range};
use crate::language::{Container, Role, Separator};
use crate::limit::Limit;
use crate::lines;

/// The block of an `else` whose braces the grammar leaves among the children of its `if`.
pub(super) static AFTER_ELSE: Container = Container {
    separator: Separator::Semicolon,
    ..Container::braces(&["else"])
};

impl<'t> Builder<'t> {
    /// Looks into children of `parent` that are not its members.
    pub(super) fn beside_body(
        &mut self,
        parent: Node<'t>,
        children: &[Child<'t>],
        context: Context<'t>,
    ) -> Result<(), Limit> {
        let is_conditional = context.layer.rules.rule(parent).conditional;
        for (at, child) in children.iter().enumerate() {
            if is_conditional && child.node.kind() == "else" {
                return self.bare_else(parent, &children[at..], context);
            }
            self.outside_body(child.node, context)?;
        }
        Ok(())
    }

    /// Makes a clause of `children`, which start with the `else` of `parent`.
    fn bare_else(
        &mut self,
        parent: Node<'t>,
        children: &[Child<'t>],
        mut context: Context<'t>,
    ) -> Result<(), Limit> {
        let keyword = children[0].node;
        self.leave_clause(keyword, &mut context);
        let range = keyword.start_byte()..own_range(context.layer, self.text, parent, false).end;
        let description = Description::plain(keyword, Role::Clause);
        context.owner = self.push(keyword, range, description, None, context)?;
        context.distance = 0;
        if !self.container(parent, &children[1..], &AFTER_ELSE, context)? {
            let mut rest = children[1..].iter();
            rest.try_for_each(|child| self.look_into(child.node, context))?;
        }
        Ok(())
    }

    /// The grammar nests `else if` ever deeper, but a reader sees one flat chain.
    pub(super) fn leave_clause(&mut self, next: Node, context: &mut Context) {
        let outer = &mut self.outline.entries[context.owner as usize];
        if outer.role == Role::Clause {
            outer.span.end = lines::skip_space_back(self.text, next.start_byte()) as u32;
            context.owner = outer.parent;
        }
    }
}
