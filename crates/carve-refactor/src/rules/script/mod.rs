//! JavaScript and TypeScript, with ES modules and CommonJS.

mod classes;
mod dialect;
mod expressions;
mod imports;
mod modules;
mod patterns;
mod reader;
mod types;

use std::sync::Arc;

use super::{Reader, Rules, is_among};

pub(super) static RULES: Rules = Rules {
    unread_extensions: &["vue", "svelte", "astro", "mdx"],
    dialect: Some(&dialect::Script),
    imports_any_file: true,
    is_dynamic: true,
    is_builtin: |name| is_among(BUILTINS, name),
    is_special: |name| is_among("constructor prototype toString toJSON valueOf", name),
    ..Rules::new(
        &["javascript", "typescript", "tsx"],
        Reader::OfText(reader::read),
        |project| Arc::new(modules::Packages::of(project)),
    )
};

const BUILTINS: &str = "\
    Array BigInt Boolean Buffer Date Error JSON Map Math Number Object Promise Reflect RegExp Set \
    String Symbol TypeError URL WeakMap WeakSet console document process";
