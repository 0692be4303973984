-- Who made a change, and what it changed. They are not in `note`, so that a release that lacks them can still read that.
ALTER TABLE audit ADD COLUMN details BLOB;
