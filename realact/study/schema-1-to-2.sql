ALTER TABLE blocks ADD COLUMN distance_observed_seconds REAL;
ALTER TABLE blocks ADD COLUMN smile_observed_seconds REAL;
ALTER TABLE blocks ADD COLUMN partner_changes INTEGER;
ALTER TABLE blocks ADD COLUMN page INTEGER;
ALTER TABLE blocks ADD COLUMN drafts TEXT;
ALTER TABLE rounds ADD COLUMN late INTEGER;
ALTER TABLE answers ADD COLUMN position INTEGER;
DROP INDEX one_holder_of_a_slot;
CREATE TABLE samples (
    id INTEGER PRIMARY KEY,
    block INTEGER NOT NULL REFERENCES blocks ON DELETE CASCADE,
    t REAL NOT NULL,
    distance REAL,
    smiling INTEGER,
    valence REAL,
    arousal REAL,
    phase TEXT
);
CREATE TABLE copies (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    checksum TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE UNIQUE INDEX one_session_in_a_slot ON participants (slot) WHERE status = 'active';
CREATE INDEX samples_of_a_block ON samples (block);
