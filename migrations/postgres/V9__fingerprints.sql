-- `migrations/sqlite` describes this.
ALTER TABLE records ADD COLUMN fingerprint BYTEA;
