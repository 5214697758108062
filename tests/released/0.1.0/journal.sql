BEGIN TRANSACTION;
CREATE TABLE edits (run INTEGER, phase TEXT, path TEXT, before BLOB, after BLOB);
INSERT INTO "edits" VALUES(1,'apply','"a.md"',X'789C8BAE88D548D2CB4DD104000F5102E3',X'789C8BAE88D588D04FD6CB4DD10400158A036B');
CREATE TABLE moves (run INTEGER, phase TEXT, move TEXT);
INSERT INTO "moves" VALUES(1,'apply','["b.md", "X/c.md", [1, 1798892259705637458, 2162693], false, "96172b4c53372cd10faddc821bfe0318"]');
CREATE TABLE runs (
        id INTEGER PRIMARY KEY, time REAL, origin TEXT, state TEXT, summary TEXT, about TEXT, plan BLOB
    );
INSERT INTO "runs" VALUES(1,1.79889225971375298499e+09,'plan','applied','b.md → X/c.md','{"new_folders": ["X"], "removed_folders": [], "spared": [], "plan_path": "ARCHIVE_PLAN.md"}',X'789C535656488848E0D25588AE88554848D2CB4D495078D43649212119C4E402008DF109AD');
CREATE INDEX runs_by_state ON runs (state);
CREATE INDEX moves_by_run ON moves (run);
CREATE INDEX edits_by_run ON edits (run);
COMMIT;
PRAGMA user_version = 1;
