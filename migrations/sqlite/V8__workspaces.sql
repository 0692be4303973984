-- Used only in the main database. A row is one copy of a workspace's data: a file, or a schema.
CREATE TABLE workspaces (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    -- The name of the database that has it.
    host TEXT NOT NULL,
    -- 0 while it is being made, 1 while it is the workspace, and 2 until it is deleted.
    state INTEGER NOT NULL,
    max_memory INTEGER,
    -- In seconds since 1970: when it is opened even if nobody calls, or in state 0 when it is given up.
    due_at INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX workspaces_by_name ON workspaces (name) WHERE state = 1;

-- Which workspace a terminal's serial selects, if that is not `default`.
CREATE TABLE terminal_workspaces (serial TEXT PRIMARY KEY, workspace TEXT NOT NULL) STRICT;

-- Used only in a workspace's own database. It has a row from the moment that a move stops the writes.
CREATE TABLE moves (target INTEGER PRIMARY KEY, touched_at INTEGER NOT NULL, is_done INTEGER NOT NULL) STRICT;
