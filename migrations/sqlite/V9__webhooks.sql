CREATE TABLE webhooks (
    id INTEGER PRIMARY KEY,
    activity TEXT NOT NULL,
    -- Its URL, types and secret, as JSON.
    setup BLOB NOT NULL,
    -- Its place in the feed and its last error, as JSON.
    progress BLOB NOT NULL,
    -- The process that delivers it, and until when in seconds since 1970, unless it says so again.
    owner INTEGER NOT NULL,
    owned_until INTEGER NOT NULL
) STRICT;
