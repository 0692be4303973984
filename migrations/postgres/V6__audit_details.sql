-- `migrations/sqlite` describes this.
ALTER TABLE audit ADD COLUMN details BYTEA;
