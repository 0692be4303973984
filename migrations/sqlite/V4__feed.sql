-- The entries that batch `seq` added to an activity's feed. `hash` is the batch's, which tells one history from another.
CREATE TABLE feed (
    activity TEXT NOT NULL,
    seq INTEGER NOT NULL,
    hash INTEGER NOT NULL,
    entries BLOB NOT NULL,
    PRIMARY KEY (activity, seq)
) STRICT, WITHOUT ROWID;

-- Where the kept part of a feed starts: after the first `place` entries of batch `seq`. Earlier rows are being deleted.
CREATE TABLE feed_starts (activity TEXT PRIMARY KEY, seq INTEGER NOT NULL, place INTEGER NOT NULL, hash INTEGER NOT NULL) STRICT;
-- The row without a name is for the feeds that have dropped nothing. Its hash tells this database from a restored one.
INSERT INTO feed_starts VALUES ('', 0, 0, random());

-- An erased user, whose entries up to batch `seq` count for nothing, and are being blanked.
CREATE TABLE feed_erasures (seq INTEGER NOT NULL, user_number INTEGER NOT NULL, PRIMARY KEY (user_number, seq)) STRICT;
