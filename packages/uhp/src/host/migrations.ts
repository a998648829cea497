/** The store's schema, one entry for each version. `client` is the name of a token, and owns what that token made. */
export const migrations = [
  `CREATE TABLE listener (id INTEGER PRIMARY KEY CHECK (id = 1), settings TEXT NOT NULL) STRICT;

  -- Tells this store's workspaces from those of another profile.
  CREATE TABLE series AS SELECT lower(hex(randomblob(3))) AS name;

  CREATE TABLE tokens (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, hash TEXT NOT NULL UNIQUE, hint TEXT NOT NULL,
    created_at INTEGER NOT NULL, used_at INTEGER
  ) STRICT;

  CREATE TABLE harnesses (
    id TEXT PRIMARY KEY, client TEXT, is_default INTEGER NOT NULL DEFAULT 0, revision INTEGER NOT NULL DEFAULT 1,
    created_at INTEGER NOT NULL, source TEXT, secrets_ref TEXT, config TEXT NOT NULL, skills TEXT NOT NULL
  ) STRICT;
  INSERT INTO harnesses (id, is_default, created_at, config, skills)
    VALUES ('chrn_' || lower(hex(randomblob(16))), 1, unixepoch() * 1000, '{"name":"Default"}', '[]');

  CREATE TABLE sessions (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, client TEXT NOT NULL, harness_id TEXT NOT NULL,
    dsh_id TEXT NOT NULL, title TEXT NOT NULL, status TEXT NOT NULL, created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL, share_id TEXT UNIQUE, is_deleted INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX sessions_by_client ON sessions (client, seq);
  CREATE INDEX sessions_being_deleted ON sessions (seq) WHERE is_deleted;

  -- The DSH sessions that worked for a session: its own, and those of its subagents.
  CREATE TABLE agents (
    id TEXT PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE, log_folder TEXT
  ) STRICT;
  CREATE INDEX agents_by_session ON agents (session_id);

  -- A response has an owner while it runs. One with erase_at is unreadable by its id, and is erased after that time.
  CREATE TABLE responses (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE, owner TEXT,
    is_cancelled INTEGER NOT NULL DEFAULT 0, erase_at INTEGER, title TEXT NOT NULL, head TEXT NOT NULL
  ) STRICT;
  CREATE INDEX responses_by_session ON responses (session_id);
  CREATE UNIQUE INDEX responses_running ON responses (session_id) WHERE owner IS NOT NULL;
  CREATE INDEX responses_to_erase ON responses (erase_at) WHERE erase_at IS NOT NULL;

  CREATE TABLE inputs (
    response_id TEXT PRIMARY KEY REFERENCES responses (id) ON DELETE CASCADE, prompt TEXT NOT NULL, items TEXT NOT NULL
  ) STRICT;

  CREATE TABLE outputs (
    response_id TEXT NOT NULL REFERENCES responses (id) ON DELETE CASCADE, position INTEGER NOT NULL,
    item TEXT NOT NULL, PRIMARY KEY (response_id, position)
  ) STRICT;

  -- A key outlives its response, so that deleting one never lets a retry run the task again.
  CREATE TABLE idempotency (
    client TEXT NOT NULL, key TEXT NOT NULL, response_id TEXT NOT NULL, expires_at INTEGER NOT NULL,
    PRIMARY KEY (client, key)
  ) STRICT;
  CREATE INDEX idempotency_by_expiry ON idempotency (expires_at);
  CREATE INDEX idempotency_by_response ON idempotency (response_id);

  -- An upload has no session.
  CREATE TABLE files (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, client TEXT NOT NULL,
    session_id TEXT REFERENCES sessions (id) ON DELETE CASCADE, filename TEXT NOT NULL, bytes INTEGER NOT NULL,
    created_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX files_by_session ON files (session_id, filename);`,
]
