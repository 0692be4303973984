-- `migrations/sqlite` describes these.
CREATE TABLE workspaces (
    id BIGINT PRIMARY KEY, name TEXT NOT NULL, host TEXT NOT NULL, state BIGINT NOT NULL, max_memory BIGINT, due_at BIGINT NOT NULL
);
CREATE UNIQUE INDEX workspaces_by_name ON workspaces (name) WHERE state = 1;
CREATE TABLE terminal_workspaces (serial TEXT PRIMARY KEY, workspace TEXT NOT NULL);
CREATE TABLE moves (target BIGINT PRIMARY KEY, touched_at BIGINT NOT NULL, is_done BIGINT NOT NULL);
