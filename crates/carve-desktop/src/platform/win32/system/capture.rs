//! Pixels, from the screen or from the app.

use windows::Win32::Graphics::Gdi::*;
use windows::Win32::Storage::Xps::{PRINT_WINDOW_FLAGS, PrintWindow};
use windows::Win32::UI::WindowsAndMessaging::PW_RENDERFULLCONTENT;
use windows::core::Owned;

use super::dpi::RealPixels;
use super::panes;
use super::patience::patiently;
use crate::errors::{Error, Result};
use crate::models::{Bounds, Window};
use crate::picture::Frame;
use crate::platform::shared::picture_size;

pub fn from_screen(area: Bounds) -> Result<Frame> {
    let _pixels = RealPixels::enter();
    let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(|it| it as i32);
    // SAFETY: the screen's context is released on the thread that got it. A null one fails the copy.
    drawn(area, |canvas| unsafe {
        let screen = GetDC(None);
        let outcome = BitBlt(
            canvas,
            0,
            0,
            width,
            height,
            Some(screen),
            x,
            y,
            SRCCOPY | CAPTUREBLT,
        );
        ReleaseDC(None, screen);
        outcome
    })
}

/// None if the app drew nothing.
pub fn from_app(window: &Window) -> Result<Option<Frame>> {
    let (id, frame) = (window.info.handle.window_id, window.info.frame);
    patiently(move |_| {
        let (window, flags) = (panes::hwnd(id), PRINT_WINDOW_FLAGS(PW_RENDERFULLCONTENT));
        let outline = panes::outline(window).ok_or_else(Error::window_gone)?;
        let whole = drawn(outline, |canvas| {
            // SAFETY: `canvas` lasts for the call. A failure leaves it black.
            let _ = unsafe { PrintWindow(window, canvas, flags) };
            Ok(())
        })?;
        let is_blank = whole
            .rgba
            .as_chunks()
            .0
            .iter()
            .all(|it| *it == [0, 0, 0, 255]);
        let (x, y) = (frame.x - outline.x, frame.y - outline.y);
        Ok((!is_blank).then(|| whole.cut(Bounds { x, y, ..frame })))
    })
}

/// What `draw` puts on a black canvas of the size of `area`.
fn drawn(area: Bounds, draw: impl FnOnce(HDC) -> windows::core::Result<()>) -> Result<Frame> {
    let (width, height) = picture_size(area)?;
    let info = BITMAPINFO {
        bmiHeader: BITMAPINFOHEADER {
            biSize: size_of::<BITMAPINFOHEADER>() as u32,
            biWidth: width as i32,
            // The top row comes first.
            biHeight: -(height as i32),
            biPlanes: 1,
            biBitCount: 32,
            ..Default::default()
        },
        ..Default::default()
    };
    let failed = |error| Error::os("capture the screen, which may be locked", error);
    let mut bits = std::ptr::null_mut();
    // SAFETY: the bitmap is ours, and is deleted after the context that held it. It has four bytes
    // for each pixel at `bits`, which are read once GDI has finished with them.
    let mut pixels = unsafe {
        let bitmap = CreateDIBSection(None, &info, DIB_RGB_COLORS, &mut bits, None, 0);
        let bitmap = Owned::new(bitmap.map_err(failed)?);
        let canvas = CreateCompatibleDC(None);
        let previous = SelectObject(canvas, (*bitmap).into());
        let outcome = draw(canvas);
        let _ = GdiFlush();
        SelectObject(canvas, previous);
        let _ = DeleteDC(canvas);
        outcome.map_err(failed)?;
        std::slice::from_raw_parts(bits.cast::<u8>(), width as usize * height as usize * 4).to_vec()
    };
    for pixel in pixels.as_chunks_mut().0 {
        let [blue, green, red, _] = *pixel;
        *pixel = [red, green, blue, 255];
    }
    Ok(Frame::new(width, height, pixels))
}
