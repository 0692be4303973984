-- One row: the last time that a clock showed while it was trusted, in seconds since 1970, or 0 if none is known.
CREATE TABLE clock (trusted_at INTEGER NOT NULL) STRICT;
-- Until now, the latest time on record was that of the last checkpoint, or of the database's creation.
INSERT INTO clock SELECT taken_at FROM manifest;
