-- Format 3 adds this to format 2.

-- The window that a request for input was about, as a PNG.
CREATE TABLE picture (
    action INTEGER PRIMARY KEY REFERENCES action (id) ON DELETE CASCADE,
    png BLOB NOT NULL
);
