-- Workspace format 2.
--
-- An id is a row's place in its table. Ids are sequential, so rows that are written together share pages. A key is a
-- digest.Key: the hash that users see, and that does not depend on the order of arrival. "Packed" means deflated JSON.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL); -- values are JSON

-- What was given, paid for or decided.

-- A file whose documents are all current, and the stamp that it had then.
CREATE TABLE sources (path TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE documents (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    key      INTEGER NOT NULL UNIQUE,
    path     TEXT NOT NULL,    -- the graph.DocumentID
    source   TEXT NOT NULL,    -- the file that holds it
    version  INTEGER NOT NULL, -- a hash of the content, whatever the path
    metadata TEXT,             -- JSON object
    pages    TEXT,             -- JSON list of offsets
    tail     TEXT NOT NULL     -- the text after the last chunk
);
CREATE INDEX documents_source ON documents (source);

-- A chunk at its place. A document's text is its gaps and texts in order, then its tail, so that a quote from a huge
-- document costs one small row. A chunk that an edit only moves keeps its row.
CREATE TABLE placements (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL,
    start    INTEGER NOT NULL,
    position INTEGER NOT NULL, -- from 0
    page     INTEGER NOT NULL,
    alone    INTEGER NOT NULL, -- it is a part of its own
    chunk    TEXT NOT NULL,
    context  TEXT,             -- JSON list of {start, text}
    gap      TEXT NOT NULL,
    text     TEXT NOT NULL
);
CREATE INDEX placements_document ON placements (document, start);
CREATE INDEX placements_chunk ON placements (chunk);
-- rowid is the placement's id; terms is names.SearchTerms of its text, joined by spaces.
CREATE VIRTUAL TABLE passages USING fts5 (terms, content = '', contentless_delete = 1, tokenize = 'ascii');

-- Readings outlive their placements, so text that comes back is not paid for again. A chunk that is only indexed has
-- a row without claims, whose fingerprint is "unread".
CREATE TABLE readings (
    id          INTEGER PRIMARY KEY AUTOINCREMENT, -- rises with each reading
    chunk       TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    guidance    TEXT NOT NULL,
    stale       INTEGER NOT NULL DEFAULT 0, -- its guidance has changed
    refusal     TEXT NOT NULL,
    doubt       REAL,                       -- a local reader's; 0 once the chunk is escalated, and otherwise NULL
    reading     BLOB NOT NULL               -- packed graph.Reading
);
CREATE INDEX readings_settings ON readings (fingerprint, stale);
CREATE INDEX readings_refused ON readings (chunk) WHERE refusal != '';
CREATE INDEX readings_doubt ON readings (doubt DESC, chunk) WHERE doubt NOT NULL;

CREATE TABLE failures (source TEXT NOT NULL, place TEXT NOT NULL, cause TEXT NOT NULL, UNIQUE (source, place, cause));

-- A model's answers, each on a verdict.Pair. A pair that was set aside has neither answer nor model.
CREATE TABLE verdicts (
    a      TEXT NOT NULL,
    b      TEXT NOT NULL,
    kind   INTEGER NOT NULL,
    answer TEXT NOT NULL DEFAULT '',
    model  TEXT NOT NULL DEFAULT '',
    names  TEXT, -- JSON list: the spellings of two predicates
    PRIMARY KEY (a, b, kind)
) WITHOUT ROWID;
CREATE INDEX verdicts_model ON verdicts (model);
CREATE INDEX verdicts_heeded ON verdicts (kind) WHERE kind > 0 AND answer IN ('same', 'different', 'inverse');

CREATE TABLE decisions (id INTEGER PRIMARY KEY, decision TEXT NOT NULL); -- JSON graph.Decision

CREATE TABLE history (id INTEGER PRIMARY KEY, changes BLOB NOT NULL); -- packed graph.Changes

-- What labelled samples taught. A row without a memory marks a decision's memory as deleted.
CREATE TABLE memories (id TEXT NOT NULL UNIQUE, memory TEXT); -- JSON graph.Memory

-- A copy of the names of the user's own Neo4j nodes. stem is a key.
CREATE TABLE known (
    stem INTEGER NOT NULL, name TEXT NOT NULL, type TEXT NOT NULL, label TEXT NOT NULL, key TEXT NOT NULL,
    PRIMARY KEY (stem, name, type, label, key)
) WITHOUT ROWID;
CREATE INDEX known_key ON known (label, key);

-- Resolution's working state. It and the graph below are derived from the above.

-- What is resolved at once: a chunk of a long table, or all the rest of a document. The row says what the part put
-- into the graph, so that it can be taken out again.
CREATE TABLE parts (
    id        INTEGER PRIMARY KEY,
    document  INTEGER NOT NULL,
    placement INTEGER NOT NULL, -- 0 for the rest
    key       INTEGER NOT NULL, -- the document's, which may be gone
    outside   INTEGER NOT NULL DEFAULT 0, -- it cites a chunk of another part
    facts     TEXT,             -- JSON list of ids
    names     BLOB,             -- packed resolve.Share
    UNIQUE (document, placement)
);
-- rowid is a part, and stems its stems' keys as they are printed. This kind of index appends, where a B-tree would
-- change a page for each stem.
CREATE VIRTUAL TABLE mentions USING fts5 (stems, content = '', columnsize = 0, detail = none, tokenize = 'ascii');
CREATE TABLE stems (
    id    INTEGER PRIMARY KEY,
    key   INTEGER NOT NULL UNIQUE,
    names BLOB NOT NULL -- resolve.Names
);
-- Reasons to join names of different stems, stored under the keys of both. origin is a part, or 0 for a verdict.
CREATE TABLE links (stem INTEGER NOT NULL, origin INTEGER NOT NULL, link TEXT NOT NULL, PRIMARY KEY (stem, origin, link)) WITHOUT ROWID;
-- The other names that the entities of an accepted, rejected or added fact have.
CREATE TABLE followed (decision INTEGER PRIMARY KEY, names TEXT); -- JSON resolve.Followed
-- Stems that share a resolve.Block are compared. The unpaired have changed since they were put in theirs.
CREATE TABLE blocks (block INTEGER NOT NULL, stem INTEGER NOT NULL, PRIMARY KEY (block, stem)) WITHOUT ROWID;
CREATE INDEX blocks_stem ON blocks (stem);
CREATE TABLE unpaired (stem INTEGER PRIMARY KEY);
-- The candidates for judging that each block gives.
CREATE TABLE pairs (
    block  INTEGER NOT NULL,
    a      TEXT NOT NULL,    -- a, b and kind are a verdict.Pair
    b      TEXT NOT NULL,
    kind   INTEGER NOT NULL,
    rank   INTEGER NOT NULL, -- resolve.Rank
    listed INTEGER NOT NULL, -- it is offered for review
    sides  TEXT NOT NULL,    -- JSON: where its evidence is
    PRIMARY KEY (block, a, b)
) WITHOUT ROWID;
CREATE INDEX pairs_pair ON pairs (a, b, kind);
CREATE INDEX pairs_listed ON pairs (a, b) WHERE listed;
-- How many parts use each resolve.Phrase.
CREATE TABLE phrases (
    key TEXT NOT NULL, spelling TEXT NOT NULL, subject TEXT NOT NULL, object TEXT NOT NULL, parts INTEGER NOT NULL,
    PRIMARY KEY (key, spelling, subject, object)
) WITHOUT ROWID;
-- When each occurrence of a single relation holds, at its subject, and for a symmetric one at its object too.
CREATE TABLE periods (
    entity    INTEGER NOT NULL,
    predicate INTEGER NOT NULL,
    first     TEXT NOT NULL,    -- first and last are resolve.Bounds
    fact      INTEGER NOT NULL,
    last      TEXT NOT NULL,
    open      INTEGER NOT NULL, -- no text ends it, so last is where the next period starts
    rivalled  INTEGER NOT NULL,
    PRIMARY KEY (entity, predicate, first, fact)
) WITHOUT ROWID;
CREATE INDEX periods_last ON periods (entity, predicate, last);

-- The graph, which the embedded store reads.

CREATE TABLE entities (
    id    INTEGER PRIMARY KEY,
    key   INTEGER NOT NULL UNIQUE,
    name  TEXT NOT NULL,
    type  TEXT NOT NULL,
    extra TEXT -- JSON {aliases, matches}, as in graph.Entity
);
-- name is the store.NameKey of a name or an alias.
CREATE TABLE entity_names (name INTEGER NOT NULL, entity INTEGER NOT NULL, PRIMARY KEY (name, entity)) WITHOUT ROWID;
-- rowid is the entity's key, so that matches come in the same order in every store; words is store.Words.
CREATE VIRTUAL TABLE entity_words USING fts5 (words, content = '', columnsize = 0, detail = none, tokenize = 'ascii');

CREATE TABLE predicates (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    key       INTEGER NOT NULL UNIQUE,
    name      TEXT NOT NULL,
    spellings TEXT NOT NULL -- JSON object: how many parts use each
);

CREATE TABLE facts (
    id        INTEGER PRIMARY KEY,
    key       INTEGER NOT NULL UNIQUE,
    subject   INTEGER NOT NULL,
    predicate INTEGER NOT NULL,
    object    INTEGER NOT NULL, -- 0 for a value
    stance    TEXT NOT NULL,    -- '' if asserted; any other row is a statement that queries skip unless asked
    sources   INTEGER NOT NULL, -- how many documents state it
    read      INTEGER NOT NULL, -- read, accepted and direct count the supports that have that flag
    accepted  INTEGER NOT NULL,
    direct    INTEGER NOT NULL,
    reversed  INTEGER NOT NULL, -- a text also states it the other way round
    conflict  INTEGER NOT NULL, -- how many of its periods are rivalled
    queue     INTEGER NOT NULL, -- the ledger.Queue in which it waits for review
    turn      INTEGER NOT NULL, -- its place there among equals
    details   TEXT              -- JSON store.Details
);
CREATE INDEX facts_subject ON facts (subject, predicate, object, stance);
CREATE INDEX facts_object ON facts (object, predicate, stance);
CREATE INDEX facts_conflict ON facts (predicate, subject, sources) WHERE conflict;
CREATE INDEX facts_queue ON facts (queue, sources, turn) WHERE queue > 1;

-- What one part says of one fact.
CREATE TABLE supports (
    fact      INTEGER NOT NULL,
    document  INTEGER NOT NULL, -- a key, since sources are quoted in that order
    part      INTEGER NOT NULL,
    read      INTEGER NOT NULL, -- it comes from a text, and not from an import or a person
    accepted  INTEGER NOT NULL, -- a person confirmed it
    direct    INTEGER NOT NULL, -- one sentence gives both names in full
    citations BLOB NOT NULL,    -- sqlite.Citations
    details   TEXT,             -- JSON store.Details
    PRIMARY KEY (fact, document, part)
) WITHOUT ROWID;

-- What each transaction touched, until Neo4j has it. The lists are of keys, 8 bytes each, big-endian.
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

-- Where the words of a PDF or a picture are shown on its pages.
CREATE TABLE boxes (document INTEGER PRIMARY KEY, words BLOB NOT NULL); -- boxes.Map
