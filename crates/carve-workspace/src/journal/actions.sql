-- Format 2 adds this to format 1.

-- Requests for desktop input, oldest first.
CREATE TABLE action (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Microseconds since 1970.
    time INTEGER NOT NULL,
    -- JSON: tool, arguments, title, target, outcome, error.
    summary TEXT NOT NULL
);
