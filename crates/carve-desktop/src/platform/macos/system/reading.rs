//! One read of a window's tree.

use super::element::{Answer, Element, Miss};
use crate::errors::Result;
use crate::models::{Bounds, Window};
use crate::perception::{AX_DEPTH_CAP, Flags, Handle, Node, Quirks, Role, Tree};
use crate::platform::Scope;
use crate::platform::macos::codes;
use crate::platform::macos::vocabulary::{Facts, Setting, confine_focus};
use crate::platform::shared::LAG;
use crate::platform::shared::register::Register;
use crate::platform::shared::walk::walk;
use crate::platform::{BROWSER_LAG, LONG_LIST};

/// What is kept of a node for later questions.
#[derive(Clone)]
pub struct Known {
    pub element: Element,
    pub bounds: Bounds,
    pub binding: String,
}

/// An element's hash, with a count after it if another element already has that.
pub fn handle(register: &Register<Known>, element: &Element, role: &str) -> Handle {
    let mut handle = format!("{:?} {:x} {role}", element.pid(), element.fingerprint());
    let length = handle.len();
    for count in 1.. {
        if register
            .get(&handle)
            .is_none_or(|it| it.element == *element)
        {
            break;
        }
        handle.replace_range(length.., &count.to_string());
    }
    handle.into()
}

struct Reading<'a> {
    window: &'a Window,
    scope: Scope<'a>,
    register: &'a Register<Known>,
    default_buttons: Vec<Element>,
    /// The last lies over the others.
    sheets: Vec<Handle>,
    /// The app failed to give some part.
    is_partial: bool,
}

/// The tree of `root`, with its pop-ups, and in a wider scope the app's menu bar for its shortcuts.
pub fn tree(
    app: &Element,
    root: Element,
    window: &Window,
    scope: Scope,
    register: &Register<Known>,
) -> Result<Tree> {
    let bundle_id = window.info.bundle_id.as_deref().unwrap_or_default();
    let setting = Setting::new(bundle_id, !window.popups.is_empty());
    let (mut extras, mut is_partial) = (Vec::new(), false);
    for popup in &window.popups {
        let lineage = app
            .at(popup.frame.center())?
            .map(|it| it.lineage(AX_DEPTH_CAP))
            .transpose()?
            .unwrap_or_default();
        // The rules would judge what is under the pop-up in its place.
        is_partial |= lineage.is_empty();
        let is_top = |it: &(_, String)| matches!(&*it.1, "AXMenu" | "AXPopover" | "AXSheet");
        extras.extend(lineage.into_iter().find(is_top).map(|it| it.0));
    }
    if scope != Scope::OnScreen {
        extras.extend(app.related("AXMenuBar")?);
    }
    let mut reading = Reading {
        window,
        scope,
        register,
        default_buttons: Vec::new(),
        sheets: Vec::new(),
        is_partial,
    };
    let vital = extras.clone();
    let is_vital = |it: &(Element, Setting)| vital.contains(&it.0);
    let (mut nodes, is_cut) = walk((root, setting), is_vital, |(element, setting)| {
        let Some((node, mut children, inner)) = reading.visit(element, setting)? else {
            return Ok(None);
        };
        // The window is the first to come here, and takes them all.
        children.append(&mut extras);
        Ok(Some((
            node,
            children.into_iter().map(|it| (it, inner)).collect(),
        )))
    })?;
    if let Some(sheet) = reading.sheets.last() {
        confine_focus(&mut nodes, sheet);
    }
    let has_page = nodes.iter().any(|it| it.role == Role::Document);
    let quirks = Quirks {
        lag: if has_page { BROWSER_LAG } else { LAG },
        // A row is known to its table by its number.
        recycles_rows: true,
        hides_default: reading.default_buttons.is_empty(),
        ..Quirks::default()
    };
    Ok(Tree::new(
        nodes,
        window,
        quirks,
        is_cut || reading.is_partial,
    ))
}

impl Reading<'_> {
    fn visit(
        &mut self,
        element: Element,
        setting: Setting,
    ) -> Result<Option<(Node, Vec<Element>, Setting)>> {
        let facts = match self.facts(&element)? {
            // A column holds the cells of the rows again.
            Ok(facts) if facts.role == "AXColumn" => return Ok(None),
            Ok(facts) => facts,
            Err(miss) => {
                self.is_partial |= miss != Miss::Gone;
                return Ok(None);
            }
        };
        let (node, inner) = facts.node(handle(self.register, &element, &facts.role), setting);
        // One that was met as a child is met again as a pop-up.
        if facts.role == "AXSheet" && !self.sheets.contains(&node.handle) {
            self.sheets.push(node.handle.clone());
        }
        let mut frames = self
            .window
            .popups
            .iter()
            .map(|it| it.frame)
            .chain([self.window.info.frame]);
        let is_in_view =
            node.has(Flags::SHOWING) && frames.any(|it| it.intersection(&node.bounds).is_some());
        // A box may be out of view while what it holds is not.
        let children =
            match is_in_view || self.scope != Scope::OnScreen || node.role == Role::Container {
                true => self.children(&element, node.role)?,
                false => Vec::new(),
            };
        let known = Known {
            element,
            bounds: node.bounds,
            binding: facts.binding(setting),
        };
        self.register.insert(node.handle.clone(), known);
        Ok(Some((node, children, inner)))
    }

    /// The value is asked for afterwards, once the element is known to be no password field.
    fn facts(&mut self, element: &Element) -> Result<Answer<Facts>> {
        #[rustfmt::skip]
        let [
            role, subrole, title, description, help, placeholder, kind, label,
            position, size, enabled, focused, selected, expanded, required, default_button,
            mark, character, code, glyph, modifiers,
        ] = match element.get_all([
            "AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXHelp", "AXPlaceholderValue",
            "AXRoleDescription", "AXTitleUIElement",
            "AXPosition", "AXSize", "AXEnabled", "AXFocused", "AXSelected", "AXExpanded",
            "AXRequired", "AXDefaultButton",
            "AXMenuItemMarkChar", "AXMenuItemCmdChar", "AXMenuItemCmdVirtualKey",
            "AXMenuItemCmdGlyph", "AXMenuItemCmdModifiers",
        ])? {
            Ok(values) => values,
            Err(miss) => return Ok(Err(miss)),
        };
        let default_button = element.adopt(&default_button);
        let names_default = default_button.is_some();
        self.default_buttons.extend(default_button);
        let [
            role,
            subrole,
            title,
            description,
            help,
            placeholder,
            kind,
            mark,
            character,
        ] = [
            role,
            subrole,
            title,
            description,
            help,
            placeholder,
            kind,
            mark,
            character,
        ]
        .map(|it| it.text().unwrap_or_default());
        let mut facts = Facts {
            role,
            subrole,
            title,
            description,
            help,
            placeholder,
            kind,
            mark,
            shortcut: codes::advertised(
                &character,
                code.whole(),
                glyph.whole(),
                modifiers.whole().unwrap_or(0),
            ),
            bounds: position.with_size(&size).unwrap_or_default(),
            is_expanded: expanded.is_true(),
            is_disabled: enabled.whole() == Some(0),
            is_focused: focused.is_true(),
            is_selected: selected.is_true(),
            is_required: required.is_true(),
            is_default: self.default_buttons.contains(element),
            names_default,
            ..Facts::default()
        };
        if facts.has_value() {
            let value = element.get("AXValue")?;
            (facts.text, facts.number) = (value.text(), value.number());
            facts.is_read_only = facts.takes_text() && element.is_fixed("AXValue")?;
        }
        if let Some(label) = element.adopt(&label).filter(|_| facts.title.is_empty())
            && label
                .get("AXRole")?
                .text()
                .is_some_and(|it| it == "AXStaticText")
        {
            facts.title = label.get("AXValue")?.text().unwrap_or_default();
        }
        Ok(Ok(facts))
    }

    fn children(&mut self, element: &Element, role: Role) -> Result<Vec<Element>> {
        if matches!(role, Role::List | Role::Table)
            && element.count("AXChildren")? > LONG_LIST
            && let Ok(shown) = element.get_all(["AXVisibleRows", "AXVisibleChildren"])?
            && let Some(mut rows) = shown
                .iter()
                .map(|it| element.adopt_all(it))
                .find(|it| !it.is_empty())
        {
            if let Scope::AllWith(wanted) = self.scope
                && let Some(wanted) = self.register.get(wanted)
            {
                let lineage = wanted.element.lineage(4)?;
                rows.extend(
                    lineage
                        .windows(2)
                        .find(|it| it[1].0 == *element)
                        .map(|it| it[0].0.clone()),
                );
            }
            return Ok(rows);
        }
        let children = element.ask("AXChildren")?;
        self.is_partial |= matches!(children, Err(Miss::Failed));
        Ok(element.adopt_all(&children.unwrap_or_default()))
    }
}
