-- A study's database as schema 2 wrote it, killed on a scripted participant's last page. Never edit this.
PRAGMA application_id = 1380017012;
PRAGMA user_version = 2;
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
);
INSERT INTO "blocks" VALUES(1,'P001',1,'game','interaction','sunny',0,1675793113,1,'complete',0,'fair',NULL,'{"seed":1675793113}','P001/01-game-1.mcap',NULL,20.2,2.0,2.0,1.4,1,1,'RealAct 0.1.0 on Linux aarch64','2027-01-05T15:58:49.170+00:00','2027-01-05T15:58:49.378+00:00',1.5,1.5,0,3,NULL);
INSERT INTO "blocks" VALUES(2,'P001',2,'game','interaction','gloomy',0,437211432,1,'running',0,'fair',NULL,'{"seed":437211432}','P001/02-game-2.mcap',NULL,20.2,2.0,2.0,1.4,1,1,'RealAct 0.1.0 on Linux aarch64','2027-01-05T15:58:49.378+00:00',NULL,1.5,1.5,0,2,'{"say": "It loo"}');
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
INSERT INTO "events" VALUES(6,'P001',1,'character_interrupted','(gaze.follow)',0.0,'2027-01-05T15:58:49.324+00:00');
INSERT INTO "events" VALUES(7,'P001',1,'character_gaze','visitor_body (gaze.follow)',0.0,'2027-01-05T15:58:49.324+00:00');
INSERT INTO "events" VALUES(8,'P001',1,'character_gaze','visitor (gaze.follow)',0.05,'2027-01-05T15:58:49.324+00:00');
INSERT INTO "events" VALUES(9,'P001',1,'character_posture','STANDING LEAN_FORWARD (idle.lean)',0.0,'2027-01-05T15:58:49.324+00:00');
INSERT INTO "events" VALUES(10,'P001',1,'smile','',0.4,'2027-01-05T15:58:49.325+00:00');
INSERT INTO "events" VALUES(11,'P001',1,'character_smile','',0.4,'2027-01-05T15:58:49.325+00:00');
INSERT INTO "events" VALUES(12,'P001',1,'phase','greet',0.6,'2027-01-05T15:58:49.330+00:00');
INSERT INTO "events" VALUES(13,'P001',1,'character_face','AU1 AU2 AU12 (face.greeting)',0.6,'2027-01-05T15:58:49.330+00:00');
INSERT INTO "events" VALUES(14,'P001',1,'character_nod','(greet)',0.6,'2027-01-05T15:58:49.330+00:00');
INSERT INTO "events" VALUES(15,'P001',1,'character_face','AU6 AU12 (face.emotion)',1.0,'2027-01-05T15:58:49.331+00:00');
INSERT INTO "events" VALUES(16,'P001',1,'character_blink','',1.0,'2027-01-05T15:58:49.331+00:00');
INSERT INTO "events" VALUES(17,'P001',1,'character_gesture','FOLD_ARMS (idle.posture_shift)',2.0,'2027-01-05T15:58:49.332+00:00');
INSERT INTO "events" VALUES(18,'P001',1,'phase','engage',2.4,'2027-01-05T15:58:49.332+00:00');
INSERT INTO "events" VALUES(19,'P001',1,'character_face','AU6 AU12 (face.emotion)',2.4,'2027-01-05T15:58:49.332+00:00');
INSERT INTO "events" VALUES(20,'P001',1,'character_posture','STANDING LEAN_FORWARD (idle.lean)',3.0,'2027-01-05T15:58:49.332+00:00');
INSERT INTO "events" VALUES(21,'P001',1,'phase','ready',3.4,'2027-01-05T15:58:49.332+00:00');
INSERT INTO "events" VALUES(22,'P001',1,'throw','rock',3.4,'2027-01-05T15:58:49.332+00:00');
INSERT INTO "events" VALUES(23,'P001',1,'character_face','AU6 AU12 (face.emotion)',3.8,'2027-01-05T15:58:49.333+00:00');
INSERT INTO "events" VALUES(24,'P001',1,'phase','go',4.6,'2027-01-05T15:58:49.333+00:00');
INSERT INTO "events" VALUES(25,'P001',1,'character_gesture','PUMP (game.countdown)',4.6,'2027-01-05T15:58:49.333+00:00');
INSERT INTO "events" VALUES(26,'P001',1,'character_face','AU6 AU12 (face.emotion)',5.2,'2027-01-05T15:58:49.333+00:00');
INSERT INTO "events" VALUES(27,'P001',1,'character_interrupted','(game.countdown)',6.2,'2027-01-05T15:58:49.333+00:00');
INSERT INTO "events" VALUES(28,'P001',1,'character_gesture','ROCK (game.throw)',6.2,'2027-01-05T15:58:49.333+00:00');
INSERT INTO "events" VALUES(29,'P001',1,'character_face','AU6 AU12 (face.emotion)',6.6,'2027-01-05T15:58:49.333+00:00');
INSERT INTO "events" VALUES(30,'P001',1,'phase','hands',6.7,'2027-01-05T15:58:49.338+00:00');
INSERT INTO "events" VALUES(31,'P001',1,'phase','result',7.10000000000000053291e+00,'2027-01-05T15:58:49.338+00:00');
INSERT INTO "events" VALUES(32,'P001',1,'character_gaze','score (gaze.score)',7.1,'2027-01-05T15:58:49.342+00:00');
INSERT INTO "events" VALUES(33,'P001',1,'character_face','AU6 AU12 (face.emotion)',8.0,'2027-01-05T15:58:49.342+00:00');
INSERT INTO "events" VALUES(34,'P001',1,'character_gaze','visitor (gaze.return)',8.2,'2027-01-05T15:58:49.342+00:00');
INSERT INTO "events" VALUES(35,'P001',1,'character_gesture','FOLD_ARMS (idle.posture_shift)',8.204277,'2027-01-05T15:58:49.343+00:00');
INSERT INTO "events" VALUES(36,'P001',1,'character_posture','STANDING LEAN_FORWARD (idle.lean)',8.204277,'2027-01-05T15:58:49.343+00:00');
INSERT INTO "events" VALUES(37,'P001',1,'phase','wait',9.3,'2027-01-05T15:58:49.343+00:00');
INSERT INTO "events" VALUES(38,'P001',1,'character_face','AU6 AU12 (face.emotion)',9.4,'2027-01-05T15:58:49.343+00:00');
INSERT INTO "events" VALUES(39,'P001',1,'phase','ready',10.3,'2027-01-05T15:58:49.343+00:00');
INSERT INTO "events" VALUES(40,'P001',1,'character_face','AU6 AU12 (face.emotion)',10.8,'2027-01-05T15:58:49.343+00:00');
INSERT INTO "events" VALUES(41,'P001',1,'phase','go',11.5,'2027-01-05T15:58:49.344+00:00');
INSERT INTO "events" VALUES(42,'P001',1,'character_interrupted','(idle.posture_shift)',11.5,'2027-01-05T15:58:49.344+00:00');
INSERT INTO "events" VALUES(43,'P001',1,'character_gesture','PUMP (game.countdown)',11.5,'2027-01-05T15:58:49.344+00:00');
INSERT INTO "events" VALUES(44,'P001',1,'character_face','AU6 AU12 (face.emotion)',12.1,'2027-01-05T15:58:49.344+00:00');
INSERT INTO "events" VALUES(45,'P001',1,'character_blink','',1.27770243776429666127e+01,'2027-01-05T15:58:49.344+00:00');
INSERT INTO "events" VALUES(46,'P001',1,'character_interrupted','(game.countdown)',13.1,'2027-01-05T15:58:49.344+00:00');
INSERT INTO "events" VALUES(47,'P001',1,'character_gesture','SCISSORS (game.throw)',13.1,'2027-01-05T15:58:49.344+00:00');
INSERT INTO "events" VALUES(48,'P001',1,'character_face','AU6 AU12 (face.emotion)',13.5,'2027-01-05T15:58:49.345+00:00');
INSERT INTO "events" VALUES(49,'P001',1,'phase','hands',13.6,'2027-01-05T15:58:49.345+00:00');
INSERT INTO "events" VALUES(50,'P001',1,'character_gaze','visitor_hand (gaze.visitor_hand)',13.6,'2027-01-05T15:58:49.345+00:00');
INSERT INTO "events" VALUES(51,'P001',1,'throw','paper',13.8,'2027-01-05T15:58:49.345+00:00');
INSERT INTO "events" VALUES(52,'P001',1,'phase','result',14.0,'2027-01-05T15:58:49.345+00:00');
INSERT INTO "events" VALUES(53,'P001',1,'character_interrupted','(gaze.visitor_hand)',14.0,'2027-01-05T15:58:49.354+00:00');
INSERT INTO "events" VALUES(54,'P001',1,'character_gaze','score (gaze.score)',14.0,'2027-01-05T15:58:49.354+00:00');
INSERT INTO "events" VALUES(55,'P001',1,'character_face','AU6 AU12 (face.emotion)',14.6,'2027-01-05T15:58:49.354+00:00');
INSERT INTO "events" VALUES(56,'P001',1,'character_gaze','visitor (gaze.return)',15.1,'2027-01-05T15:58:49.354+00:00');
INSERT INTO "events" VALUES(57,'P001',1,'character_gesture','CHEER (emblem)',15.116475,'2027-01-05T15:58:49.355+00:00');
INSERT INTO "events" VALUES(58,'P001',1,'character_posture','STANDING LEAN_FORWARD (idle.lean)',15.116475,'2027-01-05T15:58:49.355+00:00');
INSERT INTO "events" VALUES(59,'P001',1,'character_face','AU6 AU12 (face.emotion)',16.0,'2027-01-05T15:58:49.355+00:00');
INSERT INTO "events" VALUES(60,'P001',1,'phase','finish',16.2,'2027-01-05T15:58:49.355+00:00');
INSERT INTO "events" VALUES(61,'P001',1,'character_nod','(game.over)',16.2,'2027-01-05T15:58:49.355+00:00');
INSERT INTO "events" VALUES(62,'P001',1,'character_face','AU6 AU12 (face.emotion)',17.4,'2027-01-05T15:58:49.355+00:00');
INSERT INTO "events" VALUES(63,'P001',1,'character_face','AU6 AU12 (face.emotion)',18.8,'2027-01-05T15:58:49.356+00:00');
INSERT INTO "events" VALUES(64,'P001',1,'phase','engage',20.2,'2027-01-05T15:58:49.356+00:00');
INSERT INTO "events" VALUES(65,'P001',1,'character_face','AU6 AU12 (face.emotion)',20.2,'2027-01-05T15:58:49.356+00:00');
INSERT INTO "events" VALUES(147,'P001',1,'corrected','round 1: rock was paper',7.10000000000000053291e+00,'2027-01-05T15:58:49.542+00:00');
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
);
INSERT INTO "samples" VALUES(1,1,0.0,NULL,NULL,0.106,-0.1,'notice');
INSERT INTO "samples" VALUES(2,1,0.3,2.0,0,0.106,-0.1,'notice');
INSERT INTO "samples" VALUES(3,1,0.4,2.0,1,0.106,-0.1,'notice');
INSERT INTO "samples" VALUES(4,1,0.5,2.0,1,0.381,-0.004,'notice');
INSERT INTO "samples" VALUES(5,1,0.6,2.0,1,0.381,-0.004,'greet');
INSERT INTO "samples" VALUES(6,1,1.0,2.0,1,0.995,0.009,'greet');
INSERT INTO "samples" VALUES(7,1,1.5,2.0,1,0.941,0.001,'greet');
INSERT INTO "samples" VALUES(8,1,1.8,NULL,NULL,0.941,0.001,'greet');
INSERT INTO "samples" VALUES(9,1,2.0,NULL,NULL,0.891,-0.006,'greet');
INSERT INTO "samples" VALUES(10,1,2.4,NULL,NULL,0.891,-0.006,'engage');
INSERT INTO "samples" VALUES(11,1,2.5,NULL,NULL,0.844,-0.012,'engage');
INSERT INTO "samples" VALUES(12,1,3.0,NULL,NULL,0.8,-0.018,'engage');
INSERT INTO "samples" VALUES(13,1,3.4,NULL,NULL,0.8,-0.018,'ready');
INSERT INTO "samples" VALUES(14,1,3.5,NULL,NULL,0.759,-0.007,'ready');
INSERT INTO "samples" VALUES(15,1,4.0,NULL,NULL,0.72,0.067,'ready');
INSERT INTO "samples" VALUES(16,1,4.5,NULL,NULL,0.683,0.056,'ready');
INSERT INTO "samples" VALUES(17,1,4.6,NULL,NULL,0.683,0.056,'go');
INSERT INTO "samples" VALUES(18,1,5.0,NULL,NULL,0.649,0.143,'go');
INSERT INTO "samples" VALUES(19,1,5.5,NULL,NULL,0.617,0.174,'go');
INSERT INTO "samples" VALUES(20,1,6.0,NULL,NULL,0.587,0.155,'go');
INSERT INTO "samples" VALUES(21,1,6.5,NULL,NULL,0.558,0.137,'go');
INSERT INTO "samples" VALUES(22,1,6.7,NULL,NULL,0.558,0.137,'hands');
INSERT INTO "samples" VALUES(23,1,7.0,NULL,NULL,0.532,0.121,'hands');
INSERT INTO "samples" VALUES(24,1,7.10000000000000053291e+00,NULL,NULL,0.532,0.121,'result');
INSERT INTO "samples" VALUES(25,1,7.5,NULL,NULL,0.419,0.194,'result');
INSERT INTO "samples" VALUES(26,1,8.0,NULL,NULL,0.373,0.201,'result');
INSERT INTO "samples" VALUES(27,1,8.5,NULL,NULL,0.358,0.181,'result');
INSERT INTO "samples" VALUES(28,1,9.0,NULL,NULL,0.343,0.161,'result');
INSERT INTO "samples" VALUES(29,1,9.3,NULL,NULL,0.343,0.161,'wait');
INSERT INTO "samples" VALUES(30,1,9.5,NULL,NULL,0.33,0.04,'wait');
INSERT INTO "samples" VALUES(31,1,10.0,NULL,NULL,0.318,-0.171,'wait');
INSERT INTO "samples" VALUES(32,1,10.3,NULL,NULL,0.318,-0.171,'ready');
INSERT INTO "samples" VALUES(33,1,10.5,NULL,NULL,0.306,-0.137,'ready');
INSERT INTO "samples" VALUES(34,1,11.0,NULL,NULL,0.295,-0.078,'ready');
INSERT INTO "samples" VALUES(35,1,11.5,NULL,NULL,0.284,-0.08,'go');
INSERT INTO "samples" VALUES(36,1,12.0,NULL,NULL,0.275,0.025,'go');
INSERT INTO "samples" VALUES(37,1,12.5,NULL,NULL,0.266,0.037,'go');
INSERT INTO "samples" VALUES(38,1,13.0,NULL,NULL,0.257,0.028,'go');
INSERT INTO "samples" VALUES(39,1,13.5,NULL,NULL,0.249,0.019,'go');
INSERT INTO "samples" VALUES(40,1,13.6,NULL,NULL,0.249,0.019,'hands');
INSERT INTO "samples" VALUES(41,1,14.0,NULL,NULL,0.266,0.011,'result');
INSERT INTO "samples" VALUES(42,1,14.5,NULL,NULL,0.768,0.003,'result');
INSERT INTO "samples" VALUES(43,1,15.0,NULL,NULL,0.829,-0.004,'result');
INSERT INTO "samples" VALUES(44,1,15.5,NULL,NULL,0.786,-0.011,'result');
INSERT INTO "samples" VALUES(45,1,16.0,NULL,NULL,0.747,-0.017,'result');
INSERT INTO "samples" VALUES(46,1,16.2,NULL,NULL,0.747,-0.017,'finish');
INSERT INTO "samples" VALUES(47,1,16.5,NULL,NULL,0.777,0.044,'finish');
INSERT INTO "samples" VALUES(48,1,17.0,NULL,NULL,0.787,0.083,'finish');
INSERT INTO "samples" VALUES(49,1,17.5,NULL,NULL,0.747,0.071,'finish');
INSERT INTO "samples" VALUES(50,1,18.0,NULL,NULL,0.71,0.059,'finish');
INSERT INTO "samples" VALUES(51,1,18.5,NULL,NULL,0.675,0.048,'finish');
INSERT INTO "samples" VALUES(52,1,19.0,NULL,NULL,0.642,0.038,'finish');
INSERT INTO "samples" VALUES(53,1,19.5,NULL,NULL,0.612,0.028,'finish');
INSERT INTO "samples" VALUES(54,1,20.0,NULL,NULL,0.583,0.019,'finish');
INSERT INTO "samples" VALUES(55,1,20.2,NULL,NULL,0.583,0.019,'engage');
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('blocks',2);
INSERT INTO "sqlite_sequence" VALUES('events',147);
INSERT INTO "sqlite_sequence" VALUES('rounds',4);
INSERT INTO "sqlite_sequence" VALUES('answers',3);
COMMIT;
