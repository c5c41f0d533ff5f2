//! The projects that are measured, and what is asked about each. `scripts/bench` fetches them.

use super::lines::{GO, PYTHON, TYPESCRIPT, Tongue};

pub struct Subject {
    /// Also the name of its folder.
    pub name: &'static str,
    pub title: &'static str,
    pub tongue: &'static Tongue,
    /// Of about 100 KB, if the project has one.
    pub file: &'static str,
    /// In that file.
    pub function: &'static str,
    /// An expression of that function, and another that can take its place.
    pub edit: [&'static str; 2],
    /// A name that few files hold, and one that many do.
    pub rare: &'static str,
    pub common: &'static str,
    /// The file and name of a definition that much of the project uses, and that has no namesake.
    pub used: (&'static str, &'static str),
    pub pattern: &'static str,
    /// How many times as fast as ast-grep its cold references should be.
    pub references_goal: f64,
    pub memory_goal: Option<usize>,
}

pub const DJANGO: Subject = Subject {
    name: "django",
    title: "Django",
    tongue: &PYTHON,
    file: "django/db/models/query.py",
    function: "QuerySet::count",
    edit: [
        "self.query.get_count(using=self.db)",
        "self.query.get_count(using=self._db)",
    ],
    rare: "slugify",
    common: "Model",
    used: ("django/core/exceptions.py", "ImproperlyConfigured"),
    pattern: "isinstance($A, str)",
    references_goal: 2.0,
    memory_goal: Some(150_000_000),
};

pub static ALL: [Subject; 5] = [
    Subject {
        name: "h11",
        title: "h11",
        file: "h11/_connection.py",
        function: "Connection::_get_io_object",
        edit: [
            "io_dict.get((role, state))",
            "io_dict.get((role, state), None)",
        ],
        rare: "ChunkedReader",
        common: "Response",
        used: ("h11/_receivebuffer.py", "ReceiveBuffer"),
        pattern: "isinstance($A, $B)",
        memory_goal: None,
        ..DJANGO
    },
    DJANGO,
    Subject {
        name: "homeassistant",
        title: "Home Assistant",
        file: "homeassistant/core.py",
        function: "valid_entity_id",
        edit: [
            "VALID_ENTITY_ID.match(entity_id)",
            "VALID_ENTITY_ID.fullmatch(entity_id)",
        ],
        rare: "ServiceNotFound",
        common: "Entity",
        used: ("homeassistant/exceptions.py", "HomeAssistantError"),
        references_goal: 5.0,
        memory_goal: Some(400_000_000),
        ..DJANGO
    },
    Subject {
        name: "effect",
        title: "Effect (TypeScript)",
        tongue: &TYPESCRIPT,
        file: "encoding/Xml.ts",
        function: "lookupNamespace",
        edit: [
            "Object.hasOwn(scope.declarations, prefix)",
            "Reflect.has(scope.declarations, prefix)",
        ],
        rare: "PrefetchThrew",
        common: "Scope",
        used: ("Pipeable.ts", "pipeArguments"),
        pattern: "Array.isArray($A)",
        references_goal: 2.0,
        memory_goal: None,
    },
    Subject {
        name: "go",
        title: "Go's library",
        tongue: &GO,
        file: "reflect/value.go",
        function: "Value::IsValid",
        edit: ["return v.flag != 0", "return v.flag > 0"],
        rare: "MaxBytesHandler",
        common: "Reader",
        used: ("go/token/position.go", "NewFileSet"),
        pattern: "append($A, nil)",
        references_goal: 2.0,
        memory_goal: None,
    },
];

impl Subject {
    pub fn function_id(&self) -> String {
        format!("{}::{}", self.file, self.function)
    }

    pub fn used_id(&self) -> String {
        format!("{}::{}", self.used.0, self.used.1)
    }
}
