//! Points and rectangles, with the origin at the top left.

use serde::{Deserialize, Serialize};

/// `(x, y)`.
pub type Point = (f64, f64);

/// Where a window's content is on the screen.
pub type WindowFrame = Bounds;

/// A rectangle, in screen pixels unless said otherwise.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Bounds {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Bounds {
    /// From its left, top and size.
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    /// The middle.
    pub fn center(&self) -> Point {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// The right and bottom edges are outside, since a pixel there is a neighbour's.
    pub fn contains_point(&self, x: f64, y: f64) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    /// The point at these shares of its width and height.
    #[cfg(any(windows, target_os = "macos"))]
    pub(crate) fn point_at(&self, (across, down): Point) -> Point {
        (self.x + self.width * across, self.y + self.height * down)
    }

    pub(crate) fn right(&self) -> f64 {
        self.x + self.width
    }

    pub(crate) fn bottom(&self) -> f64 {
        self.y + self.height
    }

    pub(crate) fn area(&self) -> f64 {
        self.width * self.height
    }

    pub(crate) fn intersection(&self, other: &Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = self.right().min(other.right()) - x;
        let height = self.bottom().min(other.bottom()) - y;
        (width > 0.0 && height > 0.0).then(|| Self::new(x, y, width, height))
    }

    /// The share of this rectangle that lies in `other`, from 0 to 1.
    pub(crate) fn share_in(&self, other: &Self) -> f64 {
        self.intersection(other)
            .map_or(0.0, |it| it.area() / self.area())
    }

    /// Zero for a point inside.
    pub(crate) fn distance_to(&self, (x, y): Point) -> f64 {
        let across = (self.x - x).max(x - self.right()).max(0.0);
        across.hypot((self.y - y).max(y - self.bottom()).max(0.0))
    }
}
