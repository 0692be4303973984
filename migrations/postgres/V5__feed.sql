-- `migrations/sqlite` describes these.
CREATE TABLE feed (activity TEXT NOT NULL, seq BIGINT NOT NULL, hash BIGINT NOT NULL, entries BYTEA NOT NULL, PRIMARY KEY (activity, seq));

CREATE TABLE feed_starts (activity TEXT PRIMARY KEY, seq BIGINT NOT NULL, place BIGINT NOT NULL, hash BIGINT NOT NULL);
INSERT INTO feed_starts VALUES ('', 0, 0, floor(random() * 4503599627370496));

CREATE TABLE feed_erasures (seq BIGINT NOT NULL, user_number BIGINT NOT NULL, PRIMARY KEY (user_number, seq));
