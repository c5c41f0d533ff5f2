//! Pixels, through ScreenCaptureKit, at one pixel to the point.

use std::ptr::NonNull;
use std::sync::mpsc;
use std::time::Duration;

use block2::{DynBlock, RcBlock};
use objc2::AnyThread;
use objc2::rc::{Retained, autoreleasepool};
use objc2::runtime::AnyClass;
use objc2_core_foundation::CFRetained;
use objc2_core_graphics::{
    CGBitmapContextCreate, CGColorSpace, CGContext, CGImage, CGImageAlphaInfo, kCGColorSpaceSRGB,
};
use objc2_foundation::{NSArray, NSError};
use objc2_screen_capture_kit::{
    SCContentFilter, SCScreenshotManager, SCShareableContent, SCStreamConfiguration,
};

use super::value::rect;
use super::{panes, permissions};
use crate::errors::{Error, Permission, Result};
use crate::models::{Bounds, Window};
use crate::picture::Frame;
use crate::platform::macos::stack::part_on;
use crate::platform::shared::picture_size;

/// The first capture starts a service of the system.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub fn window(window: &Window) -> Result<Frame> {
    autoreleasepool(|_| {
        let (content, id) = (content()?, window.info.handle.window_id);
        // SAFETY: these are plain calls on live objects.
        let filter = unsafe {
            let own = content
                .windows()
                .iter()
                .find(|it| u64::from(it.windowID()) == id);
            let own = own.ok_or_else(Error::window_gone)?;
            SCContentFilter::initWithDesktopIndependentWindow(SCContentFilter::alloc(), &own)
        };
        shoot(&filter, window.info.frame, false)
    })
}

/// Black where there is no display.
pub fn area(area: Bounds) -> Result<Frame> {
    autoreleasepool(|_| {
        let (content, mut picture) = (content()?, black(area)?);
        for (id, display) in panes::displays()? {
            let Some((part, (x, y))) = part_on(display, area) else {
                continue;
            };
            // SAFETY: these are plain calls on live objects.
            let filter = unsafe {
                let own = content.displays().iter().find(|it| it.displayID() == id);
                let own = own.ok_or_else(|| Error::refused("The display is asleep or locked."))?;
                SCContentFilter::initWithDisplay_excludingWindows(
                    SCContentFilter::alloc(),
                    &own,
                    &NSArray::new(),
                )
            };
            picture.overlay(&shoot(&filter, part, true)?, x, y);
        }
        Ok(picture)
    })
}

fn content() -> Result<Retained<SCShareableContent>> {
    if AnyClass::get(c"SCScreenshotManager").is_none() {
        let detail = "Capture needs macOS 14 or later.".to_owned();
        return Err(Error::OsTooOld { detail });
    }
    permissions::require(Permission::ScreenRecording)?;
    // SAFETY: the block has the type that the call wants, and what it is given is live meanwhile.
    completed(
        |it| unsafe { Retained::retain(it.as_ptr()) },
        |block| unsafe {
            SCShareableContent::getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler(true, true, block);
        },
    )
}

/// `area` gives the size, and for a part of a display also the place on it.
fn shoot(filter: &SCContentFilter, area: Bounds, is_part: bool) -> Result<Frame> {
    let mut picture = black(area)?;
    let (width, height) = (picture.width as usize, picture.height as usize);
    // SAFETY: these are plain calls on live objects. The image is live while the block runs.
    let image = unsafe {
        let settings = SCStreamConfiguration::new();
        settings.setWidth(width);
        settings.setHeight(height);
        settings.setShowsCursor(false);
        settings.setIgnoreShadowsSingleWindow(true);
        if is_part {
            settings.setSourceRect(rect(area));
        } else if objc2::available!(macos = 14.2) {
            // With them the picture would be of more than the frame.
            settings.setIncludeChildWindows(false);
        }
        completed(
            |it| Some(CFRetained::<CGImage>::retain(it)),
            |block| {
                SCScreenshotManager::captureImageWithFilter_configuration_completionHandler(
                    filter,
                    &settings,
                    Some(block),
                );
            },
        )?
    };
    // SAFETY: the pixels have the size that is named, and are left alone until the context is gone.
    let canvas = unsafe {
        let colours = CGColorSpace::with_name(Some(kCGColorSpaceSRGB));
        let (pixels, format) = (
            picture.rgba.as_mut_ptr().cast(),
            CGImageAlphaInfo::PremultipliedLast.0,
        );
        CGBitmapContextCreate(
            pixels,
            width,
            height,
            8,
            width * 4,
            colours.as_deref(),
            format,
        )
    };
    let canvas = canvas.ok_or_else(|| Error::refused("Cannot make room for the picture."))?;
    CGContext::draw_image(
        Some(&canvas),
        rect(Bounds {
            x: 0.0,
            y: 0.0,
            ..area
        }),
        Some(&image),
    );
    drop(canvas);
    Ok(picture)
}

fn black(area: Bounds) -> Result<Frame> {
    let (width, height) = picture_size(area)?;
    Ok(Frame::new(
        width,
        height,
        [0, 0, 0, 255].repeat(width as usize * height as usize),
    ))
}

/// Waits for a completion handler, which is called on a queue of the system's.
///
/// What `keep` retains there crosses to this thread. Both kinds of result are immutable.
fn completed<Raw: objc2::RefEncode + 'static, Kept: 'static>(
    keep: fn(NonNull<Raw>) -> Option<Kept>,
    start: impl FnOnce(&DynBlock<dyn Fn(*mut Raw, *mut NSError)>),
) -> Result<Kept> {
    let (sender, receiver) = mpsc::channel();
    start(&RcBlock::new(
        move |result: *mut Raw, error: *mut NSError| {
            // SAFETY: it is null, or live for the length of the call.
            let why = || unsafe { error.as_ref() }.map(|it| it.localizedDescription().to_string());
            let _ = sender.send(NonNull::new(result).and_then(keep).ok_or_else(why));
        },
    ));
    receiver
        .recv_timeout(LONGEST_WAIT)
        .unwrap_or(Err(None))
        .map_err(|why| {
            let why = why.as_deref().unwrap_or("the system gave no answer");
            Error::refused(format!("Cannot capture the screen: {why}."))
        })
}
