//! Between the screen and the picture of a part of it.

use crate::models::{Bounds, Point};

/// A picture is scaled down until its longer side is no more than this.
const LONGEST_SIDE: f64 = 1920.0;

/// Maps screen pixels to those of an area's picture, and back.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Projection {
    area: Bounds,
    scale: f64,
}

impl Projection {
    /// For the picture of `area`, which is scaled down only past 1920 pixels.
    pub fn of(area: Bounds) -> Self {
        let scale = (LONGEST_SIDE / area.width.max(area.height)).min(1.0);
        Self { area, scale }
    }

    /// A rectangle of the screen, in whole pixels of the picture.
    pub fn bounds(&self, bounds: Bounds) -> Bounds {
        if bounds.area() <= 0.0 {
            return Bounds::default();
        }
        let scaled = |length: f64| (length * self.scale).round();
        let (x, y) = (
            scaled(bounds.x - self.area.x),
            scaled(bounds.y - self.area.y),
        );
        Bounds::new(
            x,
            y,
            scaled(bounds.width).max(1.0),
            scaled(bounds.height).max(1.0),
        )
    }

    /// A point of the picture, on the screen.
    pub fn to_screen(&self, (x, y): Point) -> Point {
        (self.area.x + x / self.scale, self.area.y + y / self.scale)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{Bounds, Projection};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_centre_of_a_control_in_the_picture_hits_it(
            origin in -4000.0..4000.0, side in 200.0..8000.0, at in 0.0..0.9, size in 12.0..100.0,
        ) {
            let window = Bounds::new(origin, -origin, side, side / 2.0);
            let control = Bounds::new(origin + at * side, -origin + at * side / 2.0, size, size);
            let projection = Projection::of(window);
            let (x, y) = projection.to_screen(projection.bounds(control).center());
            prop_assert!(control.contains_point(x, y));
            prop_assert_eq!(projection.bounds(window).width, f64::min(side, 1920.0).round());
        }
    }
}
