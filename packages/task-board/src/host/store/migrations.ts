/** The store's schema, one entry for each version. A card's other columns repeat what queries need from its body. */
export const migrations = [
  `CREATE TABLE cards (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     uid TEXT NOT NULL UNIQUE,
     rank INTEGER NOT NULL,
     owner TEXT,
     job TEXT,
     stop INTEGER NOT NULL DEFAULT 0,
     kind TEXT NOT NULL,
     status TEXT NOT NULL,
     queued INTEGER NOT NULL,
     archived INTEGER NOT NULL,
     attention INTEGER NOT NULL,
     done INTEGER NOT NULL,
     cwd TEXT,
     face TEXT NOT NULL,
     search TEXT NOT NULL,
     body TEXT NOT NULL
   ) STRICT;
   CREATE INDEX cards_in_columns ON cards (archived, status, queued DESC, rank, kind);
   CREATE INDEX cards_by_owner ON cards (owner) WHERE owner IS NOT NULL;
   CREATE INDEX cards_for_attention ON cards (attention) WHERE attention;
   CREATE INDEX cards_by_folder ON cards (cwd);

   CREATE TABLE prerequisites (
     card INTEGER NOT NULL REFERENCES cards ON DELETE CASCADE,
     needs INTEGER NOT NULL,
     PRIMARY KEY (card, needs)
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX prerequisites_by_need ON prerequisites (needs);

   CREATE TABLE rounds (
     card INTEGER NOT NULL REFERENCES cards ON DELETE CASCADE,
     number INTEGER NOT NULL,
     duration REAL NOT NULL,
     usage TEXT,
     body TEXT NOT NULL,
     UNIQUE (card, number)
   ) STRICT;

   CREATE TABLE log (
     seq INTEGER PRIMARY KEY,
     card INTEGER NOT NULL REFERENCES cards ON DELETE CASCADE,
     body TEXT NOT NULL
   ) STRICT;
   CREATE INDEX log_by_card ON log (card);

   CREATE TABLE images (id TEXT PRIMARY KEY, added INTEGER NOT NULL, data BLOB NOT NULL) STRICT;
   CREATE TABLE image_uses (
     card INTEGER NOT NULL REFERENCES cards ON DELETE CASCADE,
     image TEXT NOT NULL REFERENCES images,
     PRIMARY KEY (card, image)
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX image_uses_by_image ON image_uses (image);

   CREATE TABLE repositories (root TEXT PRIMARY KEY, revision INTEGER NOT NULL, body TEXT NOT NULL) STRICT;
   CREATE TABLE settings (name TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;`,
]
