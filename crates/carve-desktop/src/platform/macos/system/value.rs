//! Core Foundation's untyped values. One of another type than was hoped for reads as absent.

use std::ptr::NonNull;

use objc2_application_services::{AXValue, AXValueType};
use objc2_core_foundation::{
    CFArray, CFBoolean, CFDictionary, CFNumber, CFRetained, CFString, CFType, CGPoint, CGRect,
    CGSize, ConcreteType,
};
use objc2_core_graphics::CGRectMakeWithDictionaryRepresentation;

use crate::models::Bounds;

#[derive(Default, Clone)]
pub struct Value(pub Option<CFRetained<CFType>>);

/// In whole points, which are the pixels of our pictures.
pub fn bounds(CGRect { origin, size }: CGRect) -> Bounds {
    Bounds::new(
        origin.x.round(),
        origin.y.round(),
        size.width.round(),
        size.height.round(),
    )
}

pub fn rect(bounds: Bounds) -> CGRect {
    CGRect::new(
        CGPoint::new(bounds.x, bounds.y),
        CGSize::new(bounds.width, bounds.height),
    )
}

impl Value {
    pub fn get<T: ConcreteType>(&self) -> Option<&T> {
        self.0.as_ref()?.downcast_ref()
    }

    pub fn text(&self) -> Option<String> {
        let text = self.get::<CFString>()?;
        // By its units, since an app may hold half of a surrogate pair.
        // SAFETY: each index is within the string.
        let units = (0..text.length()).map(|at| unsafe { text.character_at_index(at) });
        Some(
            char::decode_utf16(units)
                .map(|it| it.unwrap_or('\u{fffd}'))
                .collect(),
        )
    }

    pub fn number(&self) -> Option<f64> {
        let truth = self
            .get::<CFBoolean>()
            .map(|it| u8::from(it.as_bool()).into());
        truth.or_else(|| self.get::<CFNumber>()?.as_f64())
    }

    pub fn whole(&self) -> Option<i64> {
        self.number().map(|it| it as i64)
    }

    pub fn is_true(&self) -> bool {
        self.whole() == Some(1)
    }

    pub fn items(&self) -> Vec<Self> {
        // SAFETY: the arrays of these APIs hold only Core Foundation's objects.
        let array = self
            .get::<CFArray>()
            .map(|it| unsafe { it.cast_unchecked::<CFType>() });
        array
            .into_iter()
            .flat_map(|it| it.iter())
            .map(|it| Self(Some(it)))
            .collect()
    }

    pub fn entry(&self, key: &CFString) -> Self {
        // SAFETY: the dictionaries of these APIs map strings to Core Foundation's objects.
        let entries = self
            .get::<CFDictionary>()
            .map(|it| unsafe { it.cast_unchecked::<CFString, CFType>() });
        Self(entries.and_then(|it| it.get(key)))
    }

    /// From the window server's dictionary.
    pub fn frame(&self) -> Option<Bounds> {
        let mut rect = CGRect::ZERO;
        // SAFETY: `rect` outlives the call, which checks the entries.
        unsafe { CGRectMakeWithDictionaryRepresentation(Some(self.get()?), &mut rect) }
            .then(|| bounds(rect))
    }

    /// From an element's two attributes.
    pub fn with_size(&self, size: &Self) -> Option<Bounds> {
        let (position, size, mut rect) =
            (self.get::<AXValue>()?, size.get::<AXValue>()?, CGRect::ZERO);
        // SAFETY: each writes only if it holds the type that is named, which is that of the place.
        let is_read = unsafe {
            position.value(AXValueType::CGPoint, NonNull::from(&mut rect.origin).cast())
                && size.value(AXValueType::CGSize, NonNull::from(&mut rect.size).cast())
        };
        is_read.then(|| bounds(rect))
    }
}
