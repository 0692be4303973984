-- `migrations/sqlite` describes this.
CREATE TABLE webhooks (
    id BIGINT PRIMARY KEY, activity TEXT NOT NULL, setup BYTEA NOT NULL, progress BYTEA NOT NULL, owner BIGINT NOT NULL,
    owned_until BIGINT NOT NULL
);
