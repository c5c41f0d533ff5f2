//! Bringing an element that is scrolled away into view.

use std::rc::Rc;

use super::Spot;
use super::operation::Operation;
use super::pointer::MOST_NOTCHES;
use crate::errors::{Error, Result};
use crate::perception::{Flags, Handle, Role, Tree};
use crate::platform::{Adjustment, Direction, Scope};

/// How finely a scroll bar is swept at most.
const MOST_STOPS: u32 = 256;
/// How often the wheel is turned at most.
const MOST_TURNS: u32 = 40;
/// How many looks an element has to come to rest.
const MOST_FRAMES: u32 = 30;

type Found = (Rc<Tree>, usize);

impl Operation<'_> {
    /// The element, in view. None in a rehearsal that would have to scroll.
    pub fn bring_into_view(&mut self, id: &str, will_press: bool) -> Result<Option<Found>> {
        let (tree, index) = self.find(id)?;
        self.target = Some(self.record(&tree, index));
        if will_press {
            self.guard(&tree, &[index])?;
        }
        if tree.visible(index).is_some() {
            return Ok(Some((tree, index)));
        }
        let scrolls = |&at: &usize| {
            let role = tree.nodes[at].role;
            tree.visible(at).is_some()
                && (role.clips() || matches!(role, Role::List | Role::Table | Role::Menu))
        };
        let hidden = || {
            Error::not_actionable(format!(
                "Element {id} is not on screen. Scroll to it, or open the menu, tab or panel that holds it."
            ))
        };
        let area = tree.lineage(index).find(scrolls);
        if self.is_rehearsal {
            // Raising a minimised window shows its elements.
            return (area.is_some() || !self.window.info.on_screen)
                .then_some(None)
                .ok_or_else(hidden);
        }
        let (area, node) = (area.ok_or_else(hidden)?, &tree.nodes[index]);
        let is_item = matches!(node.role, Role::TableCell | Role::ListItem);
        // A page may have bars fixed along its edges.
        let page = tree
            .within(index, Role::Document)
            .and_then(|at| tree.visible(at));
        let middle = page.map(|it| {
            Adjustment::ScrollTo((node.bounds.x.clamp(it.x, it.center().0), it.center().1))
        });
        let is_shown = middle.map_or(Ok(false), |it| self.nudge(&node.handle, it, id))?
            || self.nudge(&node.handle, Adjustment::ScrollIntoView, id)?
            || (is_item && self.nudge(&node.handle, Adjustment::Focus, id)?)
            || self.sweep(&tree, area, id)?
            || (is_item && self.wheel_towards(&tree, area, id)?);
        if !is_shown {
            return Err(hidden());
        }
        self.come_to_rest(id).map(Some)
    }

    /// A row of a long list is read only while it shows, so one that was seen earlier is fetched back.
    pub fn recover(&mut self, id: &str) -> Result<Found> {
        let unknown = || Error::unknown_element(id);
        let handle = self
            .call
            .ids()
            .handle(self.input.window, id)
            .ok_or_else(unknown)?;
        let tree = Rc::new(
            self.call
                .read_if_possible(&self.window, Scope::AllWith(&handle))?,
        );
        let index = self.index_of(&tree, id).ok_or_else(unknown)?;
        Ok((tree, index))
    }

    /// An accessibility action, which like all input needs the window's focus and an armed switch.
    pub fn adjust(&mut self, node: &Handle, adjustment: Adjustment) -> Result<bool> {
        self.post_some(&[])?;
        self.call.accessibility().adjust(node, adjustment)
    }

    fn nudge(&mut self, node: &Handle, adjustment: Adjustment, id: &str) -> Result<bool> {
        Ok(self.adjust(node, adjustment)?
            && self.until_tree(Scope::OnScreen, |it, tree| it.shown(tree, id).is_some())?)
    }

    fn shown(&self, tree: &Tree, id: &str) -> Option<usize> {
        self.index_of(tree, id)
            .filter(|&at| tree.visible(at).is_some())
    }

    /// For toolkits that cannot scroll to a node: moves each scroll bar until the element shows.
    fn sweep(&mut self, tree: &Tree, area: usize, id: &str) -> Result<bool> {
        let around = tree
            .lineage(area)
            .find(|&at| tree.nodes[at].role == Role::ScrollArea)
            .unwrap_or(area);
        let is_own = |at: usize| {
            let nearest = tree
                .lineage(at)
                .find(|&it| it == around || tree.nodes[it].role == Role::ScrollArea);
            nearest == Some(around)
                && tree
                    .within(at, Role::ScrollBar)
                    .is_some_and(|bar| tree.nodes[bar].has(Flags::SHOWING))
        };
        for bar in tree.descendants(around).rev().filter(|&at| is_own(at)) {
            let bar = &tree.nodes[bar].handle;
            let Some([least, present, most]) = self.call.accessibility().range(bar)? else {
                continue;
            };
            for share in stops().filter(|_| most > least) {
                self.adjust(bar, Adjustment::Value(least + share * (most - least)))?;
                self.wait_for_paint()?;
                let tree = self.tree(Scope::OnScreen)?;
                if self.shown(&tree, id).is_some() {
                    return Ok(true);
                }
            }
            self.adjust(bar, Adjustment::Value(present))?;
        }
        Ok(false)
    }

    /// For a list that shows no scroll bar to its tree, but says where its hidden rows are.
    fn wheel_towards(&mut self, tree: &Tree, area: usize, id: &str) -> Result<bool> {
        let middle = tree.visible(area).unwrap_or_default().center();
        let mut last: Option<(f64, f64)> = None;
        for _ in 0..MOST_TURNS {
            let (tree, index) = self.find(id)?;
            let row = tree.nodes[index].bounds;
            if tree.visible(index).is_some() || row.area() <= 0.0 {
                return Ok(row.area() > 0.0);
            }
            let distance = row.center().1 - middle.1;
            let per_notch = last.map_or(3.0 * row.height, |(was, notches)| {
                (was - distance).abs() / notches
            });
            let notches = (distance.abs() / per_notch).round().max(1.0);
            if notches > f64::from(MOST_TURNS * MOST_NOTCHES) {
                break;
            }
            let notches = notches.min(MOST_NOTCHES.into());
            let direction = if distance > 0.0 {
                Direction::Down
            } else {
                Direction::Up
            };
            self.scroll(Some(&Spot::Screen(middle)), direction, notches as u32)?;
            self.wait_for_paint()?;
            last = Some((distance, notches));
        }
        Ok(false)
    }

    /// Waits out smooth scrolling, so that the element is still there when the click lands.
    fn come_to_rest(&mut self, id: &str) -> Result<Found> {
        let mut last = None;
        for _ in 0..MOST_FRAMES {
            self.wait_for_paint()?;
            let (tree, index) = self.find(id)?;
            let now = Some(tree.visible(index));
            if std::mem::replace(&mut last, now) == now {
                return Ok((tree, index));
            }
        }
        Err(Error::not_actionable(format!("Element {id} keeps moving.")))
    }
}

/// Both ends, then the middle, the quarters, the eighths and so on.
fn stops() -> impl Iterator<Item = f64> {
    let halved = (1..MOST_STOPS).map(|count| f64::from(count.reverse_bits()) / 2_f64.powi(32));
    [1.0, 0.0].into_iter().chain(halved)
}
