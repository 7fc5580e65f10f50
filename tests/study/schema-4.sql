-- A small database of schema 4, with one reply. Never edit this.
PRAGMA application_id = 1380017012;
PRAGMA user_version = 4;
BEGIN TRANSACTION;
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
INSERT INTO "answers" VALUES(1,1,NULL,'liking','nice',5.0,NULL,0.0,'2027-01-05T15:58:49.370+00:00',1);
INSERT INTO "answers" VALUES(2,1,NULL,'liking','say',NULL,'Très bien, 2,-1',0.0,'2027-01-05T15:58:49.374+00:00',2);
INSERT INTO "answers" VALUES(3,2,NULL,'liking','nice',5.0,NULL,0.0,'2027-01-05T15:58:49.518+00:00',1);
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
    drafts TEXT
, facing_seconds REAL, facing_observed_seconds REAL);
INSERT INTO "blocks" VALUES(1,'P001',1,'game','interaction','sunny',0,1675793113,1,'complete',0,'fair',NULL,'{"seed":1675793113}','P001/01-game-1.mcap',NULL,20.2,2.0,2.0,1.4,1,1,'RealAct 0.1.0 on Linux aarch64','2027-01-05T15:58:49.170+00:00','2027-01-05T15:58:49.378+00:00',1.5,1.5,0,3,NULL,3.5,4.0);
INSERT INTO "blocks" VALUES(2,'P001',2,'game','interaction','gloomy',0,437211432,1,'running',0,'fair',NULL,'{"seed":437211432}','P001/02-game-2.mcap',NULL,20.2,2.0,2.0,1.4,1,1,'RealAct 0.1.0 on Linux aarch64','2027-01-05T15:58:49.378+00:00',NULL,1.5,1.5,0,2,'{"say": "It loo"}',NULL,NULL);
CREATE TABLE copies (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    checksum TEXT NOT NULL,
    at TEXT NOT NULL
);
INSERT INTO "copies" VALUES(1,'results/blocks.csv','0123','2027-01-05T12:00:00.000+00:00');
CREATE TABLE designs (
    id INTEGER PRIMARY KEY,
    design TEXT NOT NULL,
    note TEXT NOT NULL,
    at TEXT NOT NULL
);
INSERT INTO "designs" VALUES(1,'{"design": {"title": "A study", "seed": 0, "language": "en", "clips": "clips/{item}-{condition}.webm", "settings": {}, "consent": {"text": "May we?", "video": ""}, "debrief": "", "factors": [{"name": "mood", "varies": "within", "levels": {"sunny": {"character": {"personality": "HEHS"}}, "gloomy": {"character": {"personality": "LELS"}}}}], "blocks": [{"name": "game", "kind": "interaction", "title": "", "text": "", "questionnaires": ["liking"], "practice": false, "each_condition": null, "settings": {"game": {"rounds": 2}}, "seconds": null, "compare": "single", "items": {}, "checks": []}], "questionnaires": {"liking": {"title": "", "text": "", "questions": [{"name": "nice", "text": "Nice?", "kind": "scale", "points": 7, "labels": [], "poles": [], "low": null, "high": null, "optional": false}, {"name": "say", "text": "?", "kind": "text", "points": 7, "labels": [], "poles": [], "low": null, "high": null, "optional": true}], "scores": {}, "shuffle": false, "credit": ""}}, "wording": {"welcome": "Welcome. The experimenter will start your session in a moment.", "consent_title": "Your consent", "agree": "I agree to take part", "decline": "I do not agree", "declined": "That is fine. Nothing has been recorded. Thank you for your time.", "next": "Continue", "begin": "Start", "progress": "Part {part} of {parts}", "interacting_title": "Over to the character", "interacting": "Please stand in front of the character. This page goes on when you have finished.", "come_back": "Please go on at the tablet.", "paused_title": "A short pause", "paused": "Please wait for the experimenter.", "optional": "optional", "unanswered": "Please answer this question.", "saved": "Saved", "clip_title": "Clip {trial} of {trials}", "play": "Play", "watch_first": "You can answer when you have watched to the end.", "cannot_play": "The video cannot be played. Please tell the experimenter.", "left": "Left", "neither": "Equal", "right": "Right", "offline": "The connection is lost. Please wait, or tell the experimenter.", "debrief_title": "Thank you", "fixed_outcomes": "Who won each round was decided beforehand: the character chose its hand after it had seen yours. This kept winning and losing from colouring your ratings, and says nothing about how well you played.", "your_code": "Your code is {participant}. Give it to the researchers if you ever want your data erased."}}, "site": {"stage": {"avatar": "woman"}}, "clip": {}}','','2027-01-05T15:58:49.157+00:00');
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    participant TEXT REFERENCES participants ON DELETE CASCADE,
    block INTEGER REFERENCES blocks ON DELETE CASCADE,
    event TEXT NOT NULL,
    detail TEXT NOT NULL,
    t REAL,
    at TEXT NOT NULL
);
INSERT INTO "events" VALUES(1,'P001',1,'phase','attract',0.0,'2027-01-05T15:58:49.324+00:00');
INSERT INTO "events" VALUES(2,'P001',1,'arrive','',0.0,'2027-01-05T15:58:49.324+00:00');
INSERT INTO "events" VALUES(3,'P001',1,'phase','notice',0.0,'2027-01-05T15:58:49.324+00:00');
INSERT INTO "events" VALUES(4,'P001',1,'character_gaze','room (gaze.follow)',0.0,'2027-01-05T15:58:49.324+00:00');
INSERT INTO "events" VALUES(5,'P001',1,'character_gaze','room (gaze.follow)',0.05,'2027-01-05T15:58:49.324+00:00');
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
INSERT INTO "participants" VALUES('P001',0,'sunny gloomy',1,0,'active','','2027-01-05T15:58:49.170+00:00',NULL);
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
INSERT INTO "replies" VALUES(1,1,'engage','Ready?','answered','yes','head',1.25,0,4.0,'2027-01-05T12:00:00.000+00:00');
CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    block INTEGER NOT NULL REFERENCES blocks ON DELETE CASCADE,
    fields TEXT NOT NULL,
    visitor_points REAL NOT NULL,
    t REAL NOT NULL,
    at TEXT NOT NULL
);
INSERT INTO "results" VALUES(1,1,'{"question":1,"given":"yes","correct":true}',1.0,4.5,'2027-01-05T12:00:00.000+00:00');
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
INSERT INTO "rounds" VALUES(1,1,1,'rock','rock','draw',NULL,NULL,7.10000000000000053291e+00,'paper','visitor',0,'2027-01-05T15:58:49.338+00:00',0);
INSERT INTO "rounds" VALUES(2,1,2,'scissors','paper','character',NULL,0.2,14.0,NULL,NULL,0,'2027-01-05T15:58:49.345+00:00',0);
INSERT INTO "rounds" VALUES(3,2,1,'rock','rock','draw',NULL,NULL,7.10000000000000053291e+00,NULL,NULL,0,'2027-01-05T15:58:49.436+00:00',0);
INSERT INTO "rounds" VALUES(4,2,2,'paper','paper','draw',NULL,0.2,14.0,NULL,NULL,0,'2027-01-05T15:58:49.457+00:00',0);
CREATE TABLE samples (
    id INTEGER PRIMARY KEY,
    block INTEGER NOT NULL REFERENCES blocks ON DELETE CASCADE,
    t REAL NOT NULL,
    distance REAL,
    smiling INTEGER,
    valence REAL,
    arousal REAL,
    phase TEXT
, facing INTEGER);
INSERT INTO "samples" VALUES(1,1,0.0,NULL,NULL,0.106,-0.1,'notice',NULL);
INSERT INTO "samples" VALUES(2,1,0.3,2.0,0,0.106,-0.1,'notice',NULL);
INSERT INTO "samples" VALUES(3,1,0.4,2.0,1,0.106,-0.1,'notice',NULL);
CREATE TABLE study (
    kind TEXT NOT NULL CHECK (kind IN ('real', 'pilot', 'simulated')),
    enrolled INTEGER NOT NULL DEFAULT 0  -- Never goes down, so an erased participant's id is not given out again.
);
INSERT INTO "study" VALUES('real',1);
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
CREATE UNIQUE INDEX one_session_in_a_slot ON participants (slot) WHERE status = 'active';
CREATE INDEX samples_of_a_block ON samples (block);
CREATE UNIQUE INDEX one_answer_to_a_question ON answers (block, ifnull(trial, 0), question);
CREATE INDEX blocks_of_a_participant ON blocks (participant);
CREATE INDEX blocks_yoked ON blocks (yoked_to);
CREATE INDEX rounds_of_a_block ON rounds (block);
CREATE INDEX trials_of_a_block ON trials (block);
CREATE INDEX answers_of_a_trial ON answers (trial);
CREATE INDEX events_of_a_participant ON events (participant);
CREATE INDEX events_of_a_block ON events (block);
CREATE INDEX results_of_a_block ON results (block);
CREATE INDEX replies_of_a_block ON replies (block);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('blocks',2);
INSERT INTO "sqlite_sequence" VALUES('events',147);
INSERT INTO "sqlite_sequence" VALUES('rounds',4);
INSERT INTO "sqlite_sequence" VALUES('answers',3);
COMMIT;
