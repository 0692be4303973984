ALTER TABLE manifest ADD taken_at BIGINT NOT NULL DEFAULT 0;
UPDATE manifest SET taken_at = CAST(floor(extract(epoch FROM now())) AS BIGINT);
