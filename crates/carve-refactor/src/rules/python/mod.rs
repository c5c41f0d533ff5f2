//! Python.

mod annotations;
mod dialect;
mod expressions;
mod imports;
mod modules;
mod reader;
mod statements;

use std::sync::Arc;

use super::{Reader, Rules, is_among};

pub(super) static RULES: Rules = Rules {
    unread_extensions: &["ipynb", "pyx"],
    dialect: Some(&dialect::Python),
    is_dynamic: true,
    is_builtin: |name| is_among(BUILTINS, name),
    is_special: |name| name.starts_with("__") && name.ends_with("__"),
    initializer: Some("__init__"),
    ..Rules::new(
        &["python"],
        Reader::OfText(|_, text| Some(reader::read(text))),
        |project| Arc::new(modules::Roots::of(project)),
    )
};

const BUILTINS: &str = "\
    abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod \
    compile complex delattr dict dir divmod enumerate eval exec filter float format frozenset \
    getattr globals hasattr hash help hex id input int isinstance issubclass iter len list locals \
    map max memoryview min next object oct open ord pow print property range repr reversed round \
    set setattr slice sorted staticmethod str sum super tuple type vars zip \
    BaseException Exception AttributeError ConnectionError ImportError IndexError KeyError \
    LookupError NotImplementedError OSError RuntimeError StopIteration SyntaxError TimeoutError \
    TypeError ValueError Warning";
