CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    block INTEGER NOT NULL REFERENCES blocks ON DELETE CASCADE,
    fields TEXT NOT NULL,
    visitor_points REAL NOT NULL,
    t REAL NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX results_of_a_block ON results (block);
