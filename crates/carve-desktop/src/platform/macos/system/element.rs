//! `AXUIElement`, behind safe calls. Each is a round trip to the app, and has a deadline.

use std::ptr::{self, NonNull};
use std::time::{Duration, Instant};

use objc2_application_services::{AXCopyMultipleAttributeOptions, AXError, AXUIElement};
use objc2_core_foundation::{CFArray, CFHash, CFRetained, CFString, CFType, Type};

use super::value::Value;
use crate::errors::{Error, Result};
use crate::models::Point;
use crate::platform::PATIENCE;

/// The deadline for a question whose answer can be done without.
pub const GLANCE: Duration = Duration::from_millis(300);

#[link(name = "ApplicationServices", kind = "framework")]
unsafe extern "C" {
    /// It is undocumented, but nothing else ties an element to the window server's number.
    fn _AXUIElementGetWindow(element: &AXUIElement, id: &mut u32) -> AXError;
}

#[derive(Clone)]
pub struct Element {
    own: CFRetained<AXUIElement>,
    /// What is reached through it has the same deadline.
    limit: Duration,
}

// SAFETY: it is only a name for an object in another process, which any thread may send to.
unsafe impl Send for Element {}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        self.own == other.own
    }
}

/// Why a call gave nothing, other than silence.
#[derive(PartialEq)]
pub enum Miss {
    Gone,
    /// It has no such attribute, or no value for it.
    Absent,
    Failed,
}

impl Element {
    fn new(own: CFRetained<AXUIElement>, limit: Duration) -> Self {
        // SAFETY: the element is live, and the time is positive.
        unsafe { own.set_messaging_timeout(limit.as_secs_f32()) };
        Self { own, limit }
    }

    pub fn app(pid: u32, limit: Duration) -> Self {
        // SAFETY: any number gives an element, whose calls fail if there is no such app.
        Self::new(unsafe { AXUIElement::new_application(pid as i32) }, limit)
    }

    /// Its deadline is also that of any element in this process that has none of its own.
    pub fn system() -> Self {
        // SAFETY: it has no preconditions.
        Self::new(unsafe { AXUIElement::new_system_wide() }, GLANCE)
    }

    pub fn raw(&self) -> &AXUIElement {
        &self.own
    }

    /// Equal elements have the same one.
    pub fn fingerprint(&self) -> usize {
        CFHash(Some(&self.own))
    }

    pub fn pid(&self) -> Option<u32> {
        let mut pid = 0;
        // SAFETY: `pid` outlives the call.
        (unsafe { self.own.pid(NonNull::from(&mut pid)) } == AXError::Success).then_some(pid as u32)
    }

    pub fn window_id(&self) -> Result<Option<u64>> {
        let mut id = 0;
        // SAFETY: both references outlive the call.
        Ok(self
            .call(|it| unsafe { _AXUIElementGetWindow(it, &mut id) })?
            .ok()
            .map(|()| id.into()))
    }

    /// The element in a value that this one gave.
    pub fn adopt(&self, value: &Value) -> Option<Self> {
        Some(Self::new(value.get::<AXUIElement>()?.retain(), self.limit))
    }

    pub fn adopt_all(&self, value: &Value) -> Vec<Self> {
        value
            .items()
            .iter()
            .filter_map(|it| self.adopt(it))
            .collect()
    }

    /// Any miss reads as absent.
    pub fn get(&self, name: &'static str) -> Result<Value> {
        Ok(self.ask(name)?.unwrap_or_default())
    }

    pub fn ask(&self, name: &'static str) -> Result<Answer<Value>> {
        let name = CFString::from_static_str(name);
        // SAFETY: it is a call that copies.
        let copy = unsafe { self.copy(|it, out| it.copy_attribute_value(&name, out)) };
        Ok(copy?.map(|it| Value(Some(it))))
    }

    pub fn related(&self, name: &'static str) -> Result<Option<Self>> {
        Ok(self.adopt(&self.get(name)?))
    }

    /// In one round trip. An attribute that it lacks comes as an error value, and reads as absent.
    pub fn get_all<const N: usize>(&self, names: [&'static str; N]) -> Result<Answer<[Value; N]>> {
        let names = CFArray::from_retained_objects(&names.map(CFString::from_static_str));
        let go_on = AXCopyMultipleAttributeOptions::empty();
        // SAFETY: it is a call that copies, and the names are strings.
        let copy = unsafe {
            self.copy(|it, out| it.copy_multiple_attribute_values(names.as_opaque(), go_on, out))
        };
        Ok(copy?.map(|array| {
            let mut values = Value(Some(array.into())).items().into_iter();
            std::array::from_fn(|_| values.next().unwrap_or_default())
        }))
    }

    pub fn count(&self, name: &'static str) -> Result<usize> {
        let (name, mut count) = (CFString::from_static_str(name), 0);
        // SAFETY: `count` outlives the call.
        let outcome =
            self.call(|it| unsafe { it.attribute_value_count(&name, NonNull::from(&mut count)) })?;
        Ok(outcome.map_or(0, |()| count as usize))
    }

    /// Whether the app says that it cannot be set.
    pub fn is_fixed(&self, name: &'static str) -> Result<bool> {
        let (name, mut is_settable) = (CFString::from_static_str(name), 0);
        // SAFETY: `is_settable` outlives the call.
        let outcome = self.call(|it| unsafe {
            it.is_attribute_settable(&name, NonNull::from(&mut is_settable))
        })?;
        Ok(outcome.is_ok() && is_settable == 0)
    }

    pub fn set(&self, name: &'static str, value: &CFType) -> Result<bool> {
        let name = CFString::from_static_str(name);
        // SAFETY: the value is sent to the app, which refuses one of the wrong type.
        Ok(self
            .call(|it| unsafe { it.set_attribute_value(&name, value) })?
            .is_ok())
    }

    pub fn perform(&self, action: &'static str) -> Result<bool> {
        let action = CFString::from_static_str(action);
        // SAFETY: the element is live.
        Ok(self
            .call(|it| unsafe { it.perform_action(&action) })?
            .is_ok())
    }

    /// For an app, what it has at that point. For the system, what anyone has.
    pub fn at(&self, (x, y): Point) -> Result<Option<Self>> {
        // SAFETY: it is a call that copies.
        let copy =
            unsafe { self.copy(|it, out| it.copy_element_at_position(x as f32, y as f32, out)) };
        Ok(copy?.ok().map(|it| Self::new(it, self.limit)))
    }

    /// Itself, then up to `most` above it, each with its role.
    pub fn lineage(self, most: usize) -> Result<Vec<(Self, String)>> {
        let (mut lineage, mut next) = (Vec::new(), Some(self));
        while let Some(element) = next.filter(|_| lineage.len() <= most) {
            let Ok([role, parent]) = element.get_all(["AXRole", "AXParent"])? else {
                break;
            };
            next = element.adopt(&parent);
            lineage.push((element, role.text().unwrap_or_default()));
        }
        Ok(lineage)
    }

    /// # Safety
    ///
    /// On success `call` must leave null, or a reference that is ours to release.
    unsafe fn copy<T: Type>(
        &self,
        call: impl FnOnce(&AXUIElement, NonNull<*const T>) -> AXError,
    ) -> Result<Answer<CFRetained<T>>> {
        let mut out = ptr::null();
        let outcome = self.call(|it| call(it, NonNull::from(&mut out)))?;
        let copy = outcome.and_then(|()| NonNull::new(out.cast_mut()).ok_or(Miss::Failed));
        // SAFETY: the caller vouches for it.
        Ok(copy.map(|it| unsafe { CFRetained::from_raw(it) }))
    }

    fn call(&self, call: impl FnOnce(&AXUIElement) -> AXError) -> Result<Answer<()>> {
        let start = Instant::now();
        match call(&self.own) {
            AXError::Success => Ok(Ok(())),
            // The same code comes at once from an app that has no accessibility.
            AXError::CannotComplete if start.elapsed() > self.limit / 2 => {
                Err(Error::AppNotResponding)
            }
            AXError::InvalidUIElement => Ok(Err(Miss::Gone)),
            AXError::NoValue | AXError::AttributeUnsupported => Ok(Err(Miss::Absent)),
            _ => Ok(Err(Miss::Failed)),
        }
    }
}

pub type Answer<T> = std::result::Result<T, Miss>;

/// Waits until the app's main thread comes round to its events.
pub fn ping(pid: u32) -> Result<()> {
    Element::app(pid, PATIENCE).get("AXRole").map(drop)
}
