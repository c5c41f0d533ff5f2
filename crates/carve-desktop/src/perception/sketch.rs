//! Trees for tests, written as indented lines: `role "name" FLAG FLAG`.

use super::{Flags, Node, Quirks, Tree};
use crate::models::{Bounds, Window, WindowHandle, WindowInfo};

/// Every node fills the window, and shows unless it is marked `hidden`.
pub(crate) fn sketch(text: &str) -> (Window, Tree) {
    let frame = Bounds::new(0.0, 0.0, 100.0, 100.0);
    let (mut nodes, mut open) = (Vec::new(), Vec::<(usize, usize)>::new());
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let depth = line.len() - line.trim_start().len();
        open.retain(|&(above, _)| above < depth);
        let mut parts = line.split('"');
        let (head, name, tail) = (parts.next().unwrap(), parts.next(), parts.next());
        let mut words = head
            .split_whitespace()
            .chain(tail.unwrap_or("").split_whitespace());
        let role = serde_json::from_value(words.next().unwrap().into()).unwrap();
        let flags = words.fold(Flags::SHOWING, |flags, word| match word {
            "hidden" => flags - Flags::SHOWING,
            _ => flags | Flags::from_name(word).unwrap(),
        });
        nodes.push(Node {
            handle: nodes.len().to_string().into(),
            parent: open.last().map(|&(_, index)| index),
            role,
            name: name.unwrap_or("").to_owned(),
            description: String::new(),
            value: None,
            flags,
            bounds: frame,
        });
        open.push((depth, nodes.len() - 1));
    }
    let info = WindowInfo {
        handle: WindowHandle::new(1, 1),
        title: String::new(),
        bundle_id: None,
        owner_name: String::new(),
        frame,
        layer: 0,
        on_screen: true,
    };
    let window = Window {
        info,
        focused: true,
        parent: None,
        is_modal: false,
        popups: Vec::new(),
    };
    let tree = Tree::new(nodes, &window, Quirks::default(), false);
    (window, tree)
}
