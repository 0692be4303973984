-- A large event that its author has staged and is about to append. The other replicas prepare for it in advance.
CREATE TABLE announcements (stage BIGINT PRIMARY KEY, author BIGINT NOT NULL);

-- The replicas that are still preparing for it, and that its author waits for.
CREATE TABLE preparations (stage BIGINT NOT NULL, replica BIGINT NOT NULL, PRIMARY KEY (stage, replica));
