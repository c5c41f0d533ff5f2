-- A journal as format 1 wrote it. Never change this file: every later release must open it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE entry (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    state TEXT NOT NULL,
    undone_at INTEGER,
    flips INTEGER,
    process TEXT NOT NULL,
    time INTEGER NOT NULL,
    size INTEGER NOT NULL,
    checkpoint TEXT,
    summary TEXT NOT NULL
);
INSERT INTO "entry" VALUES(1,'done',NULL,NULL,'O87v86zcKeBrTzQG',1798912118111816,0,'start','{"description":"checkpoint ''start''","operation":"checkpoint","files":[],"model":null,"prompt":null,"notes":null}');
INSERT INTO "entry" VALUES(2,'done',NULL,NULL,'fzb2aiti953zrcXc',1798912118131126,120,NULL,'{"description":"update a.py::a","operation":"update","files":["a.py"],"model":"m","prompt":null,"notes":null}');
INSERT INTO "entry" VALUES(3,'done',NULL,NULL,'6d1j1oh9CnVvj6yZ',1798912118140098,119,NULL,'{"description":"move a.py -> .","operation":"move","files":["a.py","b.py"],"model":null,"prompt":null,"notes":null}');
INSERT INTO "entry" VALUES(4,'done',NULL,NULL,'CufR1qDIXX3AYwFi',1798912118147351,119,NULL,'{"description":"delete old","operation":"delete","files":["old"],"model":null,"prompt":null,"notes":null}');
CREATE TABLE op (
    entry INTEGER NOT NULL REFERENCES entry (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    is_trail INTEGER NOT NULL,
    path TEXT NOT NULL,
    renamed_from TEXT,
    before_form TEXT,
    after_form TEXT,
    head INTEGER NOT NULL,
    tail INTEGER NOT NULL,
    middle BLOB NOT NULL,
    before BLOB NOT NULL,
    PRIMARY KEY (entry, position)
);
INSERT INTO "op" VALUES(2,0,0,'a.py',NULL,'{"kind":"file","access":null}','{"kind":"file","access":null}',4,1,X'32',X'61203D20310A');
INSERT INTO "op" VALUES(3,0,0,'b.py','a.py',NULL,NULL,0,0,X'',X'');
INSERT INTO "op" VALUES(4,0,0,'old/c.txt',NULL,'{"kind":"file","access":{"mode":420,"user":0,"group":0}}',NULL,0,0,X'',X'630A');
INSERT INTO "op" VALUES(4,1,0,'old',NULL,'{"kind":"folder","access":{"mode":493,"user":0,"group":0}}',NULL,0,0,X'',X'');
CREATE INDEX entry_by_state ON entry (state);
CREATE INDEX entry_size ON entry (id, size);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('entry',4);
COMMIT;
