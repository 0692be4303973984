-- `migrations/sqlite` describes this table.
CREATE TABLE clock (trusted_at BIGINT NOT NULL);
INSERT INTO clock SELECT taken_at FROM manifest;

-- A publication for logical replication refuses updates to a table that has no key.
ALTER TABLE clock REPLICA IDENTITY FULL;
