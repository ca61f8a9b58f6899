-- Workspace format 1. Integer ids other than rowids are store.Key hashes.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL); -- values are JSON

-- What was given, paid for or decided.

-- A file whose documents are all current, and the stamp that it had then.
CREATE TABLE sources (path TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE documents (
    id       INTEGER PRIMARY KEY,
    path     TEXT NOT NULL,    -- the graph.DocumentID
    source   TEXT NOT NULL,    -- the file that holds it
    version  INTEGER NOT NULL, -- a hash of the content, whatever the path
    metadata TEXT,             -- JSON object
    pages    TEXT,             -- JSON list of offsets
    tail     TEXT NOT NULL     -- the text after the last chunk
);
CREATE INDEX documents_source ON documents (source);

-- A chunk at its place. A document's text is its gaps and texts in order, then its tail, so that a quote from a huge
-- document costs one small row.
CREATE TABLE placements (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL,
    start    INTEGER NOT NULL,
    position INTEGER NOT NULL, -- from 0
    page     INTEGER NOT NULL,
    chunk    TEXT NOT NULL,
    context  TEXT,             -- JSON list of {start, text}
    gap      TEXT NOT NULL,
    text     TEXT NOT NULL,
    UNIQUE (document, start)
);
CREATE INDEX placements_chunk ON placements (chunk);
-- rowid is the placement's id; terms is names.Terms of its text, joined by spaces.
CREATE VIRTUAL TABLE passages USING fts5 (terms, content = '', contentless_delete = 1, tokenize = 'ascii');

-- Readings outlive their placements, so text that comes back is not paid for again.
CREATE TABLE readings (
    id          INTEGER PRIMARY KEY AUTOINCREMENT, -- rises with each reading
    chunk       TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    guidance    TEXT NOT NULL,
    stale       INTEGER NOT NULL DEFAULT 0, -- its guidance has changed
    refusal     TEXT NOT NULL,
    reading     TEXT NOT NULL               -- JSON graph.Reading
);
CREATE INDEX readings_settings ON readings (fingerprint, stale, chunk);
CREATE INDEX readings_refused ON readings (chunk) WHERE refusal != '';

CREATE TABLE failures (source TEXT NOT NULL, place TEXT NOT NULL, cause TEXT NOT NULL, UNIQUE (source, place, cause));

-- The model's answers on pairs of folded names, a < b.
CREATE TABLE verdicts (a TEXT NOT NULL, b TEXT NOT NULL, same INTEGER NOT NULL, PRIMARY KEY (a, b)) WITHOUT ROWID;

CREATE TABLE decisions (id INTEGER PRIMARY KEY, decision TEXT NOT NULL); -- JSON graph.Decision

-- What labelled samples taught. A row without a memory marks a decision's memory as deleted.
CREATE TABLE memories (id TEXT NOT NULL UNIQUE, memory TEXT); -- JSON graph.Memory

-- A copy of the names of the user's own Neo4j nodes.
CREATE TABLE known (
    stem INTEGER NOT NULL, name TEXT NOT NULL, type TEXT NOT NULL, label TEXT NOT NULL, key TEXT NOT NULL,
    PRIMARY KEY (stem, name, type, label, key)
) WITHOUT ROWID;
CREATE INDEX known_key ON known (label, key);

-- Resolution's working state. It and the graph below are derived from the above.

-- What a document put into the graph, so that it can be taken out again.
CREATE TABLE shares (
    document INTEGER PRIMARY KEY,
    facts    BLOB NOT NULL, -- keys, 8 bytes each, big-endian
    names    TEXT NOT NULL  -- JSON
);
-- rowid is a document, and stems its stems' keys as they are printed. This kind of index appends, where a B-tree would
-- change a page for each stem.
CREATE VIRTUAL TABLE mentions USING fts5 (stems, content = '', columnsize = 0, detail = none, tokenize = 'ascii');
CREATE TABLE stems (id INTEGER PRIMARY KEY, names TEXT NOT NULL); -- JSON list of resolve.Name
-- Reasons to join names of different stems, stored under both. origin is a document, or 0 for a verdict.
CREATE TABLE links (stem INTEGER NOT NULL, origin INTEGER NOT NULL, link TEXT NOT NULL, PRIMARY KEY (stem, origin, link)) WITHOUT ROWID;
-- Names that share a block are compared; those in unjudged are yet to be. name is the stem's text.
CREATE TABLE blocks (block INTEGER NOT NULL, stem INTEGER NOT NULL, name TEXT NOT NULL, PRIMARY KEY (block, stem)) WITHOUT ROWID;
CREATE TABLE unjudged (block INTEGER NOT NULL, stem INTEGER NOT NULL, PRIMARY KEY (block, stem)) WITHOUT ROWID;

-- The graph, which the embedded store reads.

CREATE TABLE entities (
    id    INTEGER PRIMARY KEY,
    name  TEXT NOT NULL,
    type  TEXT NOT NULL,
    extra TEXT -- JSON {aliases, matches}, as in graph.Entity
);
CREATE TABLE entity_terms (term TEXT NOT NULL, entity INTEGER NOT NULL, PRIMARY KEY (term, entity)) WITHOUT ROWID; -- store.Terms

CREATE TABLE predicates (id INTEGER PRIMARY KEY, name TEXT NOT NULL, spellings TEXT NOT NULL);

CREATE TABLE facts (
    id        INTEGER PRIMARY KEY,
    subject   INTEGER NOT NULL,
    predicate INTEGER NOT NULL,
    object    INTEGER NOT NULL, -- 0 for a value
    sources   INTEGER NOT NULL,
    accepted  INTEGER NOT NULL, -- how many sources a person confirmed
    conflict  INTEGER NOT NULL,
    details   TEXT              -- JSON store.Details
);
CREATE INDEX facts_subject ON facts (subject, predicate);
CREATE INDEX facts_object ON facts (object, predicate);
CREATE INDEX facts_conflict ON facts (predicate, subject) WHERE conflict;

CREATE TABLE supports (
    fact     INTEGER NOT NULL,
    document INTEGER NOT NULL,
    -- JSON list of [start, end, page, position]. Each span lies within one placement; position is that of the chunk
    -- that made the claim, which for a heading or a definition is another.
    spans    TEXT NOT NULL,
    extra    TEXT, -- JSON: this source's part of the fact's details and acceptance
    PRIMARY KEY (fact, document)
) WITHOUT ROWID;

-- What each transaction touched, until Neo4j has it. Keys are packed as in shares.
CREATE TABLE changes (
    sequence  INTEGER PRIMARY KEY,
    documents BLOB NOT NULL,
    entities  BLOB NOT NULL,
    facts     BLOB NOT NULL,
    dropped   BLOB NOT NULL -- fact, subject, object: edges to delete before facts are written
);

-- A chunk's embedding under the model that meta names: unit length, as little-endian 32-bit floats. Like a reading, it
-- outlives its placements.
CREATE TABLE vectors (chunk TEXT NOT NULL UNIQUE, vector BLOB NOT NULL);
