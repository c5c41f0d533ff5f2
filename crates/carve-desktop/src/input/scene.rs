//! A picture of what a request was about to do, for a person to review.

use super::operation::Operation;
use crate::models::{Bounds, Point};
use crate::perception::{A11yElementRecord, Role};
use crate::picture::{Frame, Projection};

/// The side of the square that marks a bare point.
const DOT: f64 = 16.0;

/// The window just before its first click or key, or as it was when the request was refused.
#[derive(Debug, Clone)]
pub struct Scene {
    /// The window's.
    pub title: String,
    /// As [`Desktop::capture`](crate::Desktop::capture) would give it.
    pub frame: Frame,
    /// What was aimed at, if the tree has it.
    pub target: Option<A11yElementRecord>,
    /// Where that is, in pixels of the frame.
    pub mark: Option<Bounds>,
}

impl Operation<'_> {
    /// Takes the picture, if one is wanted and there is none yet. Input does not depend on it.
    pub fn take_scene(&mut self, point: Option<Point>) {
        let Some(scene @ None) = &mut self.scene else {
            return;
        };
        if self.call.screen().awaits_consent() {
            return;
        }
        let area = self.window.info.frame;
        let element = self
            .target
            .as_ref()
            .filter(|it| !matches!(it.role, Role::Window | Role::Dialog));
        let dot = point.map(|(x, y)| Bounds::new(x - DOT / 2.0, y - DOT / 2.0, DOT, DOT));
        let mark = element
            .map(|it| it.bounds)
            .or(dot)
            .and_then(|it| it.intersection(&area));
        let frame = self.call.capture(&self.window).and_then(Frame::fitted).ok();
        **scene = frame.map(|frame| Scene {
            title: self.window.info.title.clone(),
            frame,
            target: element.cloned(),
            mark: mark.map(|it| Projection::of(area).bounds(it)),
        });
    }
}
