-- Format 1. A later format must migrate this one, and raise `user_version`.

-- Changes and checkpoints, oldest first.
CREATE TABLE entry (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- 'pending' while its files are written, then 'done' or 'undone'.
    state TEXT NOT NULL,
    -- Orders the redo stack.
    undone_at INTEGER,
    -- While pending: the entry that this one undoes or redoes.
    flips INTEGER,
    -- The process that made it, or last undid or redid it.
    process TEXT NOT NULL,
    -- Microseconds since 1970.
    time INTEGER NOT NULL,
    size INTEGER NOT NULL,
    checkpoint TEXT,
    -- JSON: description, operation, files, model, prompt, notes.
    summary TEXT NOT NULL
);
CREATE INDEX entry_by_state ON entry (state);
CREATE INDEX entry_size ON entry (id, size);

CREATE TABLE op (
    entry INTEGER NOT NULL REFERENCES entry (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    -- Whether it belongs to the audit trail, which is never undone.
    is_trail INTEGER NOT NULL,
    path TEXT NOT NULL,
    -- Set for a rename, which has none of the columns below.
    renamed_from TEXT,
    -- JSON: kind and access. Null if nothing stands at the path.
    before_form TEXT,
    after_form TEXT,
    -- The content afterwards is `head` bytes of `before`, then `middle`, then its last `tail` bytes.
    head INTEGER NOT NULL,
    tail INTEGER NOT NULL,
    middle BLOB NOT NULL,
    before BLOB NOT NULL,
    PRIMARY KEY (entry, position)
);
