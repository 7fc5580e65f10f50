-- Times named *_at, and `at`, are UTC in ISO 8601. `t` is seconds into the block's recording.
CREATE TABLE study (
    kind TEXT NOT NULL CHECK (kind IN ('real', 'pilot', 'simulated')),
    enrolled INTEGER NOT NULL DEFAULT 0  -- Never goes down, so an erased participant's id is not given out again.
);
CREATE TABLE designs (
    id INTEGER PRIMARY KEY,
    design TEXT NOT NULL,
    note TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE TABLE participants (
    id TEXT PRIMARY KEY,
    slot INTEGER NOT NULL,
    conditions TEXT NOT NULL,
    design INTEGER NOT NULL REFERENCES designs,
    video_consent INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('active', 'complete', 'dropped', 'excluded')),
    note TEXT NOT NULL,
    consented_at TEXT NOT NULL,
    ended_at TEXT
);
CREATE TABLE blocks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    condition TEXT,
    practice INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    design INTEGER NOT NULL REFERENCES designs,
    status TEXT NOT NULL CHECK (status IN ('running', 'complete', 'interrupted')),
    resumed INTEGER NOT NULL,
    policy TEXT,
    yoked_to INTEGER REFERENCES blocks ON DELETE SET NULL,
    config TEXT,
    recording TEXT,
    video TEXT,
    seconds REAL,
    distance_mean REAL,
    distance_min REAL,
    smiling_seconds REAL,
    visitor_smiles INTEGER,
    character_smiles INTEGER,
    version TEXT NOT NULL,
    started_at TEXT NOT NULL,
    ended_at TEXT,
    distance_observed_seconds REAL,
    smile_observed_seconds REAL,
    partner_changes INTEGER,
    page INTEGER,
    drafts TEXT,
    facing_seconds REAL,
    facing_observed_seconds REAL
);
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    block INTEGER NOT NULL REFERENCES blocks ON DELETE CASCADE,
    round INTEGER NOT NULL,
    character TEXT NOT NULL,
    visitor TEXT,
    winner TEXT,
    confidence REAL,
    response_seconds REAL,
    t REAL NOT NULL,
    corrected_visitor TEXT,
    corrected_winner TEXT,
    repeated INTEGER NOT NULL,
    at TEXT NOT NULL,
    late INTEGER
);
CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    block INTEGER NOT NULL REFERENCES blocks ON DELETE CASCADE,
    fields TEXT NOT NULL,
    visitor_points REAL NOT NULL,
    t REAL NOT NULL,
    at TEXT NOT NULL
);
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
CREATE TABLE trials (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    block INTEGER NOT NULL REFERENCES blocks ON DELETE CASCADE,
    number INTEGER NOT NULL,
    item TEXT NOT NULL,
    condition TEXT NOT NULL,
    right_item TEXT,
    right_condition TEXT,
    expected INTEGER
);
CREATE TABLE answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    block INTEGER NOT NULL REFERENCES blocks ON DELETE CASCADE,
    trial INTEGER REFERENCES trials ON DELETE CASCADE,
    questionnaire TEXT NOT NULL,
    question TEXT NOT NULL,
    value REAL,
    text TEXT,
    response_seconds REAL,
    at TEXT NOT NULL,
    position INTEGER
);
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    participant TEXT REFERENCES participants ON DELETE CASCADE,
    block INTEGER REFERENCES blocks ON DELETE CASCADE,
    event TEXT NOT NULL,
    detail TEXT NOT NULL,
    t REAL,
    at TEXT NOT NULL
);
CREATE TABLE samples (
    id INTEGER PRIMARY KEY,
    block INTEGER NOT NULL REFERENCES blocks ON DELETE CASCADE,
    t REAL NOT NULL,
    distance REAL,
    smiling INTEGER,
    valence REAL,
    arousal REAL,
    phase TEXT,
    facing INTEGER
);
CREATE TABLE copies (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    checksum TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE UNIQUE INDEX one_session_in_a_slot ON participants (slot) WHERE status = 'active';
CREATE INDEX samples_of_a_block ON samples (block);
CREATE UNIQUE INDEX one_answer_to_a_question ON answers (block, ifnull(trial, 0), question);
CREATE INDEX blocks_of_a_participant ON blocks (participant);
CREATE INDEX blocks_yoked ON blocks (yoked_to);
CREATE INDEX rounds_of_a_block ON rounds (block);
CREATE INDEX results_of_a_block ON results (block);
CREATE INDEX replies_of_a_block ON replies (block);
CREATE INDEX trials_of_a_block ON trials (block);
CREATE INDEX answers_of_a_trial ON answers (trial);
CREATE INDEX events_of_a_participant ON events (participant);
CREATE INDEX events_of_a_block ON events (block);
