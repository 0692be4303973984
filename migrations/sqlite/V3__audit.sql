-- A batch can write several audit entries. `place` puts them in order, from 0. SQLite cannot change a table's key in place.
CREATE TABLE audit_by_place (
    seq INTEGER NOT NULL,
    place INTEGER NOT NULL DEFAULT 0,
    activity TEXT NOT NULL,
    user_number INTEGER,
    note BLOB NOT NULL,
    PRIMARY KEY (seq, place)
) STRICT, WITHOUT ROWID;
DROP INDEX audit_by_activity;
DROP INDEX audit_by_user;
INSERT INTO audit_by_place (seq, activity, user_number, note) SELECT seq, activity, user_number, note FROM audit;
DROP TABLE audit;
ALTER TABLE audit_by_place RENAME TO audit;
CREATE INDEX audit_by_activity ON audit (activity, seq, place);
CREATE INDEX audit_by_user ON audit (user_number, activity, seq, place);

-- A deleted activity or an erased user. Their audit entries up to batch `seq` count for nothing, and are being deleted.
CREATE TABLE forgotten (
    seq INTEGER NOT NULL,
    place INTEGER NOT NULL,
    activity TEXT,
    user_number INTEGER,
    PRIMARY KEY (seq, place)
) STRICT;
