-- When the last checkpoint was taken, in seconds since 1970.
ALTER TABLE manifest ADD taken_at INTEGER NOT NULL DEFAULT 0;
UPDATE manifest SET taken_at = unixepoch();
