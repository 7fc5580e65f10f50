ALTER TABLE blocks ADD COLUMN facing_seconds REAL;
ALTER TABLE blocks ADD COLUMN facing_observed_seconds REAL;
ALTER TABLE samples ADD COLUMN facing INTEGER;
CREATE TABLE replies (
    id INTEGER PRIMARY KEY,
    block INTEGER NOT NULL REFERENCES blocks ON DELETE CASCADE,
    phase TEXT NOT NULL,
    question TEXT NOT NULL,
    outcome TEXT NOT NULL,
    answer TEXT,
    way TEXT,
    latency REAL,
    companion INTEGER NOT NULL,
    t REAL NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX replies_of_a_block ON replies (block);
