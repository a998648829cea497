export const migrations = [
  `
  CREATE TABLE settings (mode TEXT PRIMARY KEY, revision INTEGER NOT NULL, changes TEXT NOT NULL) STRICT;

  -- A run has an owner for as long as it has pending tests.
  CREATE TABLE runs (
    id TEXT PRIMARY KEY, owner TEXT, mode TEXT NOT NULL, total INTEGER NOT NULL, tuning TEXT
  ) STRICT;
  CREATE INDEX runs_by_owner ON runs (owner) WHERE owner IS NOT NULL;

  CREATE TABLE pending (
    run TEXT NOT NULL, position INTEGER NOT NULL, provider TEXT NOT NULL, model TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued', PRIMARY KEY (run, position)
  ) STRICT;

  CREATE TABLE results (
    key INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, position INTEGER NOT NULL,
    mode TEXT NOT NULL, provider TEXT NOT NULL, model TEXT NOT NULL,
    status TEXT NOT NULL, tokensPerSecond REAL, firstTokenMs REAL, totalMs REAL NOT NULL, result TEXT NOT NULL
  ) STRICT;
  CREATE INDEX results_by_model ON results (mode, provider, model, key);
  CREATE INDEX results_by_run ON results (run, position);
  `,
]
