-- `migrations/sqlite` describes these. A release that knows nothing of `place` writes one entry for a batch, at 0.
ALTER TABLE audit ADD COLUMN place BIGINT NOT NULL DEFAULT 0;
ALTER TABLE audit DROP CONSTRAINT audit_pkey, ADD PRIMARY KEY (seq, place);

CREATE TABLE forgotten (seq BIGINT NOT NULL, place BIGINT NOT NULL, activity TEXT, user_number BIGINT, PRIMARY KEY (seq, place));
