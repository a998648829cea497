/** The store's schema, one entry for each version. */
export const migrations = [
  `CREATE TABLE suites (
     seq INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     summary TEXT NOT NULL,
     body TEXT NOT NULL
   ) STRICT;

   CREATE TABLE runs (
     seq INTEGER PRIMARY KEY AUTOINCREMENT,
     id TEXT NOT NULL UNIQUE,
     status TEXT NOT NULL,
     owner TEXT NOT NULL,
     scope TEXT NOT NULL,
     endpoints TEXT NOT NULL,
     spent REAL,
     body TEXT NOT NULL
   ) STRICT;
   CREATE INDEX runs_by_status ON runs (status);

   CREATE TABLE cases (
     run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
     position INTEGER NOT NULL,
     id TEXT NOT NULL,
     safety INTEGER NOT NULL,
     digest TEXT NOT NULL,
     body TEXT NOT NULL,
     UNIQUE (run, position),
     UNIQUE (run, id),
     UNIQUE (digest, run)
   ) STRICT;

   CREATE TABLE results (
     run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
     position INTEGER NOT NULL,
     target INTEGER NOT NULL,
     repetition INTEGER NOT NULL,
     state TEXT NOT NULL,
     outcome TEXT NOT NULL,
     job TEXT,
     body TEXT NOT NULL,
     UNIQUE (run, position, target, repetition)
   ) STRICT;
   CREATE INDEX results_grid ON results (run, state, position, outcome);

   CREATE TABLE worker_jobs (job TEXT PRIMARY KEY, owner TEXT NOT NULL) STRICT;`,
]
