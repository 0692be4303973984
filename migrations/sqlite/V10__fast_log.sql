-- One row, about the file that takes batches in place of `journal` while writes keep coming.
CREATE TABLE fast_log (
    -- The number in that file's header, or NULL if no file is in use.
    file_id INTEGER,
    -- The seed of its records' checksums. Each transaction that moves the records into `journal` draws a new one.
    seed INTEGER NOT NULL
) STRICT;
INSERT INTO fast_log VALUES (NULL, 0);
