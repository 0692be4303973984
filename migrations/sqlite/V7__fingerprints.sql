-- The hash of what a day's large record holds. A start that has the same in its cache does not read the bytes.
ALTER TABLE records ADD COLUMN fingerprint BLOB;
-- The column lies behind the bytes, so only an index can be read without them.
CREATE INDEX records_by_fingerprint ON records (fingerprint, key, stage);
