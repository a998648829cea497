/** The store's tables. A released migration is never edited. */
export const migrations = [
  `
  CREATE TABLE flows (id TEXT PRIMARY KEY, revision INTEGER NOT NULL, cwd TEXT) STRICT;

  CREATE TABLE versions (
    flow TEXT NOT NULL REFERENCES flows ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    -- Of the first save that this version absorbed.
    opened_at INTEGER NOT NULL,
    summary TEXT NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (flow, revision)
  ) STRICT;

  CREATE TABLE session_flows (
    session TEXT PRIMARY KEY,
    flow TEXT NOT NULL REFERENCES flows ON DELETE CASCADE,
    at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE runs (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    flow TEXT,
    -- Null once the run is over.
    owner TEXT,
    run TEXT NOT NULL
  ) STRICT;
  CREATE INDEX runs_of_flow ON runs (flow, key);
  CREATE INDEX open_runs ON runs (owner) WHERE owner IS NOT NULL;

  CREATE TABLE plans (run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE, plan TEXT NOT NULL) STRICT;

  CREATE TABLE steps (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    path TEXT NOT NULL,
    parent TEXT NOT NULL,
    type TEXT NOT NULL,
    status TEXT NOT NULL,
    decision TEXT,
    tokens_in INTEGER,
    tokens_out INTEGER,
    cache_read INTEGER,
    cache_write INTEGER,
    summary TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (run, path)
  ) STRICT;
  CREATE INDEX steps_of_parent ON steps (run, parent);
  CREATE INDEX open_steps ON steps (run) WHERE status IN ('running', 'waiting', 'interrupted');
  `,
]
