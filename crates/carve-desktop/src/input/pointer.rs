//! Clicks, drags and the wheel.

use super::Spot;
use super::operation::Operation;
use crate::errors::{Error, Result};
use crate::models::{Modifier, MouseButton, Point};
use crate::perception::{Role, Tree, filter};
use crate::picture::Projection;
use crate::platform::{Direction, Event, PATIENCE, Scope, Surface};
use crate::safety::POST_EVENT_SETTLE;

pub(super) const MOST_NOTCHES: u32 = 100;
/// Toolkits begin a drag only after several moves.
const DRAG_STEPS: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Press,
    Hover,
}

impl Operation<'_> {
    pub fn click(
        &mut self,
        at: &Spot,
        button: MouseButton,
        count: u32,
        modifiers: &[Modifier],
    ) -> Result<()> {
        if !(1..=3).contains(&count) {
            return Err(Error::invalid("count", "count must be 1, 2 or 3."));
        }
        if button == MouseButton::Right {
            self.check_context_menu_would_show()?;
        }
        if let (Spot::Element(id), MouseButton::Left, 1, []) = (at, button, count, modifiers)
            && self.choose_by_keys(id)?
        {
            return Ok(());
        }
        let Some(point) = self.approach(at)? else {
            return Ok(());
        };
        let click = Event::Click(button, modifiers.to_vec());
        if self.before_press.is_none() || self.is_rehearsal {
            return self.post(&at_point(point, click, count));
        }
        // The first click on a button may turn it into "Really delete?".
        let target = self.target.clone();
        self.post(&at_point(point, click.clone(), 1))?;
        for _ in 1..count {
            let lag = self.before_press.as_ref().map(|it| it.quirks.lag);
            self.pause(lag.unwrap_or_default())?;
            self.wait_for_paint()?;
            self.aim(&Spot::Screen(point), Purpose::Press)?;
            self.post(&at_point(point, click.clone(), 1))?;
        }
        self.target = target;
        Ok(())
    }

    pub fn click_element(&mut self, id: &str) -> Result<()> {
        self.click(&Spot::Element(id.to_owned()), MouseButton::Left, 1, &[])
    }

    pub fn scroll(&mut self, at: Option<&Spot>, direction: Direction, notches: u32) -> Result<()> {
        if !(1..=MOST_NOTCHES).contains(&notches) {
            return Err(Error::invalid(
                "amount",
                format!("Scroll by 1 to {MOST_NOTCHES} notches."),
            ));
        }
        let frame = self
            .window
            .popups
            .last()
            .map_or(self.window.info.frame, |it| it.frame);
        let middle = Spot::Screen(frame.center());
        match self.aim(at.unwrap_or(&middle), Purpose::Hover)? {
            Some(point) => self.post(&at_point(point, Event::Wheel(direction), notches)),
            None => Ok(()),
        }
    }

    pub fn drag(&mut self, from: &Spot, to: &Spot) -> Result<()> {
        // Bringing one end into view may move the other, so the end is aimed at before and after.
        self.aim(to, Purpose::Press)?;
        let start = self.approach(from)?;
        let source = self.target.take();
        if let Spot::Element(id) = to
            && let (tree, index) = self.find(id)?
            && tree.visible(index).is_none()
            && !self.is_rehearsal
        {
            return Err(Error::not_actionable(
                "Both ends of a drag must be in view at once.",
            ));
        }
        let end = self.aim(to, Purpose::Press)?;
        self.target = source;
        let (Some(start), Some(end), false) = (start, end, self.is_rehearsal) else {
            return Ok(());
        };
        self.post(&[Event::Move(start), Event::Hold])?;
        self.carry(start, end)
            .inspect_err(|_| self.abandon_drag(start))
    }

    fn carry(&mut self, start: Point, end: Point) -> Result<()> {
        for step in 1..=DRAG_STEPS {
            self.deliver()?;
            self.pause(POST_EVENT_SETTLE)?;
            let between =
                |from: f64, to: f64| from + (to - from) * f64::from(step) / f64::from(DRAG_STEPS);
            self.post(&[Event::Move((
                between(start.0, end.0),
                between(start.1, end.1),
            ))])?;
        }
        self.deliver()?;
        self.pause(POST_EVENT_SETTLE)?;
        // The drag itself may have moved the window.
        self.window = self.call.screen().window(self.input.window)?;
        self.post(&[Event::Move(end), Event::Release])
    }

    /// Aims, moves the pointer there, and aims again, since hovering may put a button under it.
    fn approach(&mut self, spot: &Spot) -> Result<Option<Point>> {
        match self.aim(spot, Purpose::Press)? {
            Some(point) if !self.is_rehearsal => self
                .hover(point)
                .and_then(|()| self.aim(spot, Purpose::Press)),
            point => Ok(point),
        }
    }

    /// The point for a spot, past rules 2 and 3. None in a rehearsal that would have to scroll.
    fn aim(&mut self, spot: &Spot, purpose: Purpose) -> Result<Option<Point>> {
        let (tree, point, named) = match spot {
            Spot::Screen(point) => (self.tree(Scope::OnScreen)?, *point, None),
            Spot::Picture(point) => {
                let tree = self.tree(Scope::OnScreen)?;
                (
                    tree,
                    Projection::of(self.window.info.frame).to_screen(*point),
                    None,
                )
            }
            Spot::Element(id) => {
                let Some((tree, index)) = self.bring_into_view(id, purpose == Purpose::Press)?
                else {
                    return Ok(None);
                };
                let point = self.point_on(&tree, index, id)?;
                (tree, point, Some(index))
            }
        };
        let point = (point.0.floor(), point.1.floor());
        self.uncover(point)?;
        let hits = self.reach(&tree, point)?.suspects;
        let target = named.or_else(|| likeliest(&tree, &hits));
        self.target = target.map(|at| self.record(&tree, at));
        if purpose == Purpose::Press {
            self.guard(&tree, &hits)?;
            if tree.has_unread_popup_at(point) {
                self.guard_unread_popup(&tree)?;
            }
            if tree.quirks.leaks_dropdown_keys
                && target.is_some_and(|at| tree.nodes[at].role == Role::Dropdown)
            {
                return Err(Error::not_actionable(
                    "On Wayland this dropdown could not be closed safely. Set its value instead.",
                ));
            }
            self.before_press = hits
                .iter()
                .any(|&at| tree.nodes[at].role.is_command())
                .then_some(tree);
        }
        Ok(Some(point))
    }

    /// Rule 2, with time for the window to come to the top.
    fn uncover(&mut self, point: Point) -> Result<()> {
        if !self.is_rehearsal {
            let surface = self.call.screen().surface_at(&self.window, point)?;
            if surface == Surface::Tooltip {
                self.hover(point)?;
            }
            if matches!(surface, Surface::Tooltip | Surface::Ordinary) {
                let judged = self.window.clone();
                self.until(PATIENCE, |it| Ok(it.check_point(&it.window, point).is_ok()))?;
                self.window = judged;
            }
        }
        self.check_point(&self.window, point)
    }
}

fn at_point(point: Point, event: Event, times: u32) -> Vec<Event> {
    let repeated = std::iter::repeat_n(event, times as usize);
    std::iter::once(Event::Move(point))
        .chain(repeated)
        .collect()
}

/// What a person would say was hit: the innermost control, or else the innermost thing of note.
fn likeliest(tree: &Tree, hits: &[usize]) -> Option<usize> {
    let notable = filter::notable(tree);
    let size = |at: usize| tree.visible(at).map_or(0, |it| it.area() as u64);
    let noted = hits.iter().copied().filter(|&at| notable[at]);
    noted.min_by_key(|&at| (!tree.nodes[at].role.is_interactive(), size(at)))
}
