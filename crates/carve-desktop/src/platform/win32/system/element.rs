//! UI Automation's objects, behind safe calls. Make them only within `patiently`.

use windows::Win32::Foundation::{HWND, POINT};
use windows::Win32::System::Variant::*;
use windows::Win32::UI::Accessibility::*;
use windows::core::{Interface, Result};

use super::panes;
use crate::models::Point;
use crate::platform::LONGEST_VALUE;
use crate::platform::win32::vocabulary::Facts;
use crate::platform::{Adjustment, PATIENCE};

/// All that `Element::facts` reads. A value is not among them, since it may be a password.
const CACHED: [UIA_PROPERTY_ID; 28] = [
    UIA_RuntimeIdPropertyId,
    UIA_ControlTypePropertyId,
    UIA_NamePropertyId,
    UIA_HelpTextPropertyId,
    UIA_ClassNamePropertyId,
    UIA_FrameworkIdPropertyId,
    UIA_AutomationIdPropertyId,
    UIA_AriaRolePropertyId,
    UIA_AriaPropertiesPropertyId,
    UIA_AccessKeyPropertyId,
    UIA_AcceleratorKeyPropertyId,
    UIA_BoundingRectanglePropertyId,
    UIA_NativeWindowHandlePropertyId,
    UIA_LegacyIAccessibleStatePropertyId,
    UIA_ToggleToggleStatePropertyId,
    UIA_ExpandCollapseExpandCollapseStatePropertyId,
    UIA_ValueIsReadOnlyPropertyId,
    UIA_IsEnabledPropertyId,
    UIA_IsOffscreenPropertyId,
    UIA_IsKeyboardFocusablePropertyId,
    UIA_HasKeyboardFocusPropertyId,
    UIA_IsPasswordPropertyId,
    UIA_SelectionItemIsSelectedPropertyId,
    UIA_IsRequiredForFormPropertyId,
    UIA_IsDataValidForFormPropertyId,
    UIA_IsScrollPatternAvailablePropertyId,
    UIA_IsDialogPropertyId,
    UIA_HeadingLevelPropertyId,
];

/// A connection of its own, so that a call that hangs holds up no other.
pub struct Client {
    automation: IUIAutomation2,
    one: IUIAutomationCacheRequest,
    with_children: IUIAutomationCacheRequest,
}

impl Client {
    pub fn new() -> Result<Self> {
        static APARTMENT: std::sync::LazyLock<Result<()>> =
            std::sync::LazyLock::new(windows::core::init_mta);
        APARTMENT.clone()?;
        let automation: IUIAutomation2 = windows::core::create_instance(&CUIAutomation8)?;
        let limit = PATIENCE.as_millis() as u32;
        // SAFETY: these are calls with plain values, on live objects.
        unsafe {
            automation.SetConnectionTimeout(limit)?;
            automation.SetTransactionTimeout(limit)?;
            automation.SetAutoSetFocus(false)?;
            let one = automation.CreateCacheRequest()?;
            for property in CACHED {
                let outcome = one.AddProperty(property);
                // Windows 10 had neither at first.
                if ![UIA_IsDialogPropertyId, UIA_HeadingLevelPropertyId].contains(&property) {
                    outcome?;
                }
            }
            let with_children = one.Clone()?;
            with_children.SetTreeScope(TreeScope(TreeScope_Element.0 | TreeScope_Children.0))?;
            Ok(Self {
                automation,
                one,
                with_children,
            })
        }
    }

    pub fn of_window(&self, window: HWND) -> Result<Element> {
        // SAFETY: it fails cleanly on a stale handle.
        unsafe {
            self.automation
                .ElementFromHandleBuildCache(window, &self.one)
        }
        .map(Element)
    }

    /// With all their facts, in one round trip.
    pub fn children(&self, element: &Element) -> Result<Vec<Element>> {
        // SAFETY: the objects are live, and the indices are within the list.
        unsafe {
            match element
                .0
                .BuildUpdatedCache(&self.with_children)?
                .GetCachedChildren()
            {
                Ok(list) => (0..list.Length()?)
                    .map(|at| list.GetElement(at).map(Element))
                    .collect(),
                // It succeeded, and gave null for the list.
                Err(error)
                    if error.code().is_ok()
                        || error.code() == windows::Win32::Foundation::E_POINTER =>
                {
                    Ok(Vec::new())
                }
                Err(error) => Err(error),
            }
        }
    }

    /// What is at a point of the screen, then a few above it.
    pub fn lineage_at(&self, (x, y): Point) -> Result<Vec<Element>> {
        let (x, y) = (x as i32, y as i32);
        // SAFETY: these are calls with plain values, on live objects.
        unsafe {
            let walker = self.automation.ControlViewWalker()?;
            let hit = self
                .automation
                .ElementFromPointBuildCache(POINT { x, y }, &self.one)?;
            let parent = |it: &_| walker.GetParentElementBuildCache(it, &self.one).ok();
            Ok(std::iter::successors(Some(hit), parent)
                .take(6)
                .map(Element)
                .collect())
        }
    }
}

#[derive(Clone)]
pub struct Element(IUIAutomationElement);

// SAFETY: it is made and called only in the multithreaded apartment, whose objects any of its
// threads may use at once. Its reference count is atomic.
unsafe impl Send for Element {}

impl Element {
    /// From the cache, with no round trip.
    pub fn facts(&self) -> Facts {
        let text = |id| self.cached(id).and_then(text).unwrap_or_default();
        let whole = |id| self.cached(id).and_then(whole);
        let truth = |id| self.cached(id).and_then(truth);
        let is = |id| truth(id) == Some(true);
        // SAFETY: the object is live.
        let bounds = unsafe { self.0.CachedBoundingRectangle() };
        Facts {
            runtime_id: self.runtime_id().unwrap_or_default(),
            control_type: whole(UIA_ControlTypePropertyId).unwrap_or_default(),
            name: text(UIA_NamePropertyId),
            help: text(UIA_HelpTextPropertyId),
            class: text(UIA_ClassNamePropertyId),
            framework: text(UIA_FrameworkIdPropertyId),
            automation_id: text(UIA_AutomationIdPropertyId),
            aria_role: text(UIA_AriaRolePropertyId),
            aria_properties: text(UIA_AriaPropertiesPropertyId),
            access_key: text(UIA_AccessKeyPropertyId),
            accelerator: text(UIA_AcceleratorKeyPropertyId),
            bounds: bounds.map(panes::bounds).unwrap_or_default(),
            style: self.window().map_or(0, panes::style),
            legacy_state: whole(UIA_LegacyIAccessibleStatePropertyId).unwrap_or_default(),
            toggle_state: whole(UIA_ToggleToggleStatePropertyId),
            expand_state: whole(UIA_ExpandCollapseExpandCollapseStatePropertyId),
            is_read_only: truth(UIA_ValueIsReadOnlyPropertyId),
            is_disabled: truth(UIA_IsEnabledPropertyId) == Some(false),
            is_offscreen: is(UIA_IsOffscreenPropertyId),
            is_focusable: is(UIA_IsKeyboardFocusablePropertyId),
            is_focused: is(UIA_HasKeyboardFocusPropertyId),
            is_password: is(UIA_IsPasswordPropertyId),
            is_selected: is(UIA_SelectionItemIsSelectedPropertyId),
            is_required: is(UIA_IsRequiredForFormPropertyId),
            is_invalid: truth(UIA_IsDataValidForFormPropertyId) == Some(false),
            is_dialog: is(UIA_IsDialogPropertyId),
            is_heading: whole(UIA_HeadingLevelPropertyId)
                .is_some_and(|it| it > HeadingLevel_None.0),
            scrolls: is(UIA_IsScrollPatternAvailablePropertyId),
        }
    }

    /// The window that it is, if it is one.
    pub fn window(&self) -> Option<HWND> {
        // SAFETY: the object is live.
        unsafe { self.0.CachedNativeWindowHandle() }
            .ok()
            .filter(|it| !it.is_invalid())
    }

    /// Never call it for a password.
    pub fn text(&self) -> Option<String> {
        // SAFETY: the objects are live.
        unsafe {
            if let Ok(value) = self.pattern::<IUIAutomationValuePattern>(UIA_ValuePatternId) {
                return Some(value.CurrentValue().ok()?.display().to_string());
            }
            let text = self
                .pattern::<IUIAutomationTextPattern>(UIA_TextPatternId)
                .ok()?;
            // A character may take two units, and so may a line break.
            let text = text
                .DocumentRange()
                .ok()?
                .GetText(2 * LONGEST_VALUE as i32 + 2);
            Some(text.ok()?.display().to_string())
        }
    }

    pub fn range(&self) -> Result<[f64; 3]> {
        let range = self.pattern::<IUIAutomationRangeValuePattern>(UIA_RangeValuePatternId)?;
        // SAFETY: the object is live.
        unsafe {
            Ok([
                range.CurrentMinimum()?,
                range.CurrentValue()?,
                range.CurrentMaximum()?,
            ])
        }
    }

    /// False if UI Automation has no such call.
    pub fn adjust(&self, adjustment: Adjustment) -> Result<bool> {
        // SAFETY: these are calls with plain values, on live objects.
        unsafe {
            match adjustment {
                Adjustment::Focus => self.0.SetFocus()?,
                Adjustment::ScrollIntoView => self
                    .pattern::<IUIAutomationScrollItemPattern>(UIA_ScrollItemPatternId)?
                    .ScrollIntoView()?,
                Adjustment::Value(number) => self
                    .pattern::<IUIAutomationRangeValuePattern>(UIA_RangeValuePatternId)?
                    .SetValue(number)?,
                Adjustment::ScrollTo(_) => return Ok(false),
            }
        }
        Ok(true)
    }

    fn pattern<T: Interface>(&self, id: UIA_PATTERN_ID) -> Result<T> {
        // SAFETY: the object is live. A pattern that it lacks comes as null, and so as an error.
        unsafe { self.0.GetCurrentPatternAs(id) }
    }

    /// A property that the element lacks comes as an object, and not as a misleading default.
    fn cached(&self, id: UIA_PROPERTY_ID) -> Option<VARIANT> {
        // SAFETY: the object is live, and the variant frees itself.
        unsafe { self.0.GetCachedPropertyValueEx(id, true) }.ok()
    }

    fn runtime_id(&self) -> Option<Vec<i32>> {
        let (value, mut parts, mut count) = (self.cached(UIA_RuntimeIdPropertyId)?, [0; 32], 0);
        // SAFETY: it fails if the variant is no array of numbers, or has more than the buffer holds.
        unsafe { VariantToInt32Array(&value, &mut parts, &mut count) }.ok()?;
        parts.get(..count as usize).map(<[i32]>::to_vec)
    }
}

fn text(value: VARIANT) -> Option<String> {
    // SAFETY: the tag says which member is set.
    (value.vt() == VT_BSTR).then(|| unsafe {
        value
            .Anonymous
            .Anonymous
            .Anonymous
            .bstrVal
            .display()
            .to_string()
    })
}

fn whole(value: VARIANT) -> Option<i32> {
    (value.vt() == VT_I4).then(|| i32::try_from(&value).ok())?
}

fn truth(value: VARIANT) -> Option<bool> {
    (value.vt() == VT_BOOL).then(|| bool::try_from(&value).ok())?
}
