-- The tables are those of `migrations/sqlite`, which describes them, and `locks`.

-- Rows to lock, one for appending and one for bulk steps. They are never updated, so they never bloat.
CREATE TABLE locks (lane TEXT PRIMARY KEY);
INSERT INTO locks VALUES ('journal'), ('bulk');

CREATE TABLE journal (seq BIGINT PRIMARY KEY, hash BIGINT NOT NULL, stage BIGINT, body BYTEA NOT NULL);
INSERT INTO journal VALUES (0, 0, NULL, '');

CREATE TABLE manifest (
    seq BIGINT NOT NULL, hash BIGINT NOT NULL, records BIGINT NOT NULL, last_stage BIGINT NOT NULL, taken_at BIGINT NOT NULL
);
INSERT INTO manifest VALUES (0, 0, 0, 0, CAST(floor(extract(epoch FROM now())) AS BIGINT));

CREATE TABLE stages (id BIGINT PRIMARY KEY, owner BIGINT NOT NULL, touched_at BIGINT NOT NULL, abandoned BIGINT NOT NULL);

CREATE TABLE parts (stage BIGINT NOT NULL, number BIGINT NOT NULL, bytes BYTEA NOT NULL, PRIMARY KEY (stage, number));

CREATE TABLE records (key BYTEA NOT NULL, stage BIGINT NOT NULL, bytes BYTEA, PRIMARY KEY (key, stage));
CREATE INDEX records_by_stage ON records (stage, key);

CREATE TABLE audit (seq BIGINT PRIMARY KEY, activity TEXT NOT NULL, user_number BIGINT, note BYTEA NOT NULL);
CREATE INDEX audit_by_activity ON audit (activity, seq);
CREATE INDEX audit_by_user ON audit (user_number, activity, seq);

-- Bitmaps are compressed already.
ALTER TABLE journal ALTER body SET STORAGE EXTERNAL;
ALTER TABLE parts ALTER bytes SET STORAGE EXTERNAL;
ALTER TABLE records ALTER bytes SET STORAGE EXTERNAL;

-- A publication for logical replication refuses updates to a table that has no key.
ALTER TABLE manifest REPLICA IDENTITY FULL;
