-- Batches, numbered without gaps and chained by hash. The lowest row only anchors the chain, and has no body.
CREATE TABLE journal (
    seq INTEGER PRIMARY KEY,
    hash INTEGER NOT NULL,
    stage INTEGER,
    body BLOB NOT NULL
) STRICT;
INSERT INTO journal VALUES (0, 0, NULL, x'');

-- One row: the last published checkpoint, and the counter that numbers stages.
CREATE TABLE manifest (
    seq INTEGER NOT NULL,
    hash INTEGER NOT NULL,
    records INTEGER NOT NULL,
    last_stage INTEGER NOT NULL,
    -- In seconds since 1970.
    taken_at INTEGER NOT NULL
) STRICT;
INSERT INTO manifest VALUES (0, 0, 0, 0, unixepoch());

-- Bulk writes that are not published. Their rows in `parts` and `records` count for nothing while they are listed here.
CREATE TABLE stages (
    id INTEGER PRIMARY KEY,
    owner INTEGER NOT NULL,
    touched_at INTEGER NOT NULL,
    abandoned INTEGER NOT NULL
) STRICT;

-- The large event that a batch starts with, in pieces.
CREATE TABLE parts (
    stage INTEGER NOT NULL,
    number INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (stage, number)
) STRICT;

-- Checkpoints. For each key the highest published stage counts, and NULL means deleted.
CREATE TABLE records (
    key BLOB NOT NULL,
    stage INTEGER NOT NULL,
    bytes BLOB,
    PRIMARY KEY (key, stage)
) STRICT;
CREATE INDEX records_by_stage ON records (stage, key);

CREATE TABLE audit (
    seq INTEGER PRIMARY KEY,
    activity TEXT NOT NULL,
    user_number INTEGER,
    note BLOB NOT NULL
) STRICT;
CREATE INDEX audit_by_activity ON audit (activity, seq);
CREATE INDEX audit_by_user ON audit (user_number, activity, seq);
