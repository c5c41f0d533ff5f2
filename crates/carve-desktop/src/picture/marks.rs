//! Element IDs drawn on a picture, so that a model can name what it sees.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoTextStyleBuilder, ascii::FONT_7X13};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{PrimitiveStyle, Rectangle};
use embedded_graphics::text::{Baseline, Text};

use super::Frame;
use crate::models::Bounds;

const INK: Rgb888 = Rgb888::new(200, 0, 110);

impl Frame {
    /// Outlines `bounds`, in pixels of this picture, and writes `label` on its top edge.
    pub(crate) fn mark(&mut self, bounds: Bounds, label: &str) {
        let corner = Point::new(bounds.x as i32, bounds.y as i32);
        let outline = Rectangle::new(corner, Size::new(bounds.width as u32, bounds.height as u32));
        let style = MonoTextStyleBuilder::new()
            .font(&FONT_7X13)
            .text_color(Rgb888::WHITE)
            .background_color(INK)
            .build();
        // Mostly above the edge, to leave the control's own label readable.
        let start = (corner - Point::new(0, 9)).component_max(Point::zero());
        let canvas = &mut Canvas(self);
        let Ok(()) = outline
            .into_styled(PrimitiveStyle::with_stroke(INK, 1))
            .draw(canvas);
        let Ok(_) = Text::with_baseline(label, start, style, Baseline::Top).draw(canvas);
    }
}

struct Canvas<'a>(&'a mut Frame);

impl OriginDimensions for Canvas<'_> {
    fn size(&self) -> Size {
        Size::new(self.0.width, self.0.height)
    }
}

impl DrawTarget for Canvas<'_> {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let area = self.bounding_box();
        for Pixel(point, colour) in pixels.into_iter().filter(|it| area.contains(it.0)) {
            let at = (point.y as usize * self.0.width as usize + point.x as usize) * 4;
            self.0.rgba[at..at + 3].copy_from_slice(&[colour.r(), colour.g(), colour.b()]);
        }
        Ok(())
    }
}
