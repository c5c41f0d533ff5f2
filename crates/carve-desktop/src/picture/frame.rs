//! Pixels: scaling, cutting, layering and PNG.

use std::fmt;
use std::io::Write;

use chrono::{DateTime, Utc};
use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};

use super::Projection;
use crate::errors::{Error, Result};
use crate::models::Bounds;

/// A picture.
#[derive(Clone)]
pub struct Frame {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Its pixels for each unit of screen coordinates.
    pub scale_factor: f32,
    /// Four bytes a pixel, row after row, with no padding.
    pub rgba: Vec<u8>,
    /// When it was taken.
    pub captured_at: DateTime<Utc>,
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame({}x{})", self.width, self.height)
    }
}

impl Frame {
    pub(crate) fn new(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self {
            width,
            height,
            scale_factor: 1.0,
            rgba,
            captured_at: Utc::now(),
        }
    }

    /// Checks that `rgba` is as long as the size says.
    pub fn validate(&self) -> std::result::Result<(), String> {
        let (held, needed) = (
            self.rgba.len() as u128,
            self.stride() as u128 * self.height as u128,
        );
        match held == needed {
            true => Ok(()),
            false => Err(format!("{self:?} needs {needed} bytes and has {held}")),
        }
    }

    /// The picture as an opaque PNG.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        self.validate()
            .map_err(|detail| Error::invalid("rgba", detail))?;
        let mut png = Vec::new();
        self.encode(&mut png)
            .map_err(|error| Error::os("encode the picture", error))?;
        Ok(png)
    }

    fn encode(&self, png: &mut Vec<u8>) -> std::result::Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(png, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        // In a window most rows repeat the one above, which leaves little to compress.
        encoder.set_filter(png::Filter::Up);
        encoder.set_deflate_compression(png::DeflateCompression::Level(1));
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        let mut rgb = vec![[0; 3]; self.width as usize];
        for row in self.rgba.chunks_exact(self.stride()) {
            for (to, &[red, green, blue, _]) in rgb.iter_mut().zip(row.as_chunks().0) {
                *to = [red, green, blue];
            }
            stream.write_all(rgb.as_flattened())?;
        }
        stream.finish()?;
        writer.finish()
    }

    fn stride(&self) -> usize {
        self.width as usize * 4
    }

    fn area(&self) -> Bounds {
        Bounds::new(0.0, 0.0, self.width.into(), self.height.into())
    }

    /// Scaled down, if a side is past 1920 pixels.
    pub fn fitted(self) -> Result<Self> {
        let size = Projection::of(self.area()).bounds(self.area());
        self.resized(size)
    }

    pub(crate) fn black(size: Bounds) -> Self {
        let (width, height) = (size.width as u32, size.height as u32);
        Self::new(
            width,
            height,
            [0, 0, 0, 255].repeat(width as usize * height as usize),
        )
    }

    pub(crate) fn resized(self, size: Bounds) -> Result<Self> {
        let (width, height) = (size.width as u32, size.height as u32);
        if (width, height) == (self.width, self.height) {
            return Ok(self);
        }
        let from = ImageRef::new(self.width, self.height, &self.rgba, PixelType::U8x4)
            .map_err(|error| Error::os("scale the picture", error))?;
        let mut to = Image::new(width, height, PixelType::U8x4);
        let filter = ResizeAlg::Convolution(FilterType::Hamming);
        Resizer::new()
            .resize(
                &from,
                &mut to,
                &ResizeOptions::new().resize_alg(filter).use_alpha(false),
            )
            .map_err(|error| Error::os("scale the picture", error))?;
        let scale_factor = self.scale_factor * width as f32 / self.width as f32;
        Ok(Self {
            width,
            height,
            scale_factor,
            rgba: to.into_vec(),
            ..self
        })
    }

    /// Draws `other` with its top left at `(x, y)`, as far as it fits.
    pub(crate) fn overlay(&mut self, other: &Self, x: f64, y: f64) {
        let Some(both) = self.area().intersection(&Bounds {
            x,
            y,
            ..other.area()
        }) else {
            return;
        };
        let length = both.width as usize * 4;
        for row in 0..both.height as usize {
            let from = ((both.y - y) as usize + row) * other.stride() + (both.x - x) as usize * 4;
            let to = (both.y as usize + row) * self.stride() + both.x as usize * 4;
            self.rgba[to..to + length].copy_from_slice(&other.rgba[from..from + length]);
        }
    }

    /// The picture of `part`, black where this one does not reach.
    pub(crate) fn cut(&self, part: Bounds) -> Self {
        let mut cut = Self::black(part);
        cut.overlay(self, -part.x.round(), -part.y.round());
        cut
    }
}
