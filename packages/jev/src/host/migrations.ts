/** The store's schema, one entry for each version. */
export const migrations = [
  `CREATE TABLE settings (revision INTEGER NOT NULL, changes TEXT NOT NULL) STRICT;
   INSERT INTO settings VALUES (0, '{}');

   CREATE TABLE entries (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     feature TEXT NOT NULL,
     session TEXT NOT NULL,
     outcome TEXT NOT NULL,
     body TEXT NOT NULL
   ) STRICT;
   CREATE INDEX entries_by_kind ON entries (id, feature, outcome, session);

   CREATE TABLE totals (feature TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;

   CREATE TABLE stage_labels (id INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL UNIQUE, body TEXT NOT NULL) STRICT;`,
]
