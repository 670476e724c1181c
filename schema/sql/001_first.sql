-- Times are microseconds: since 1970 where a column ends in _at, otherwise of the world's clock.

CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO counters VALUES ('epoch', 0);

-- Tree documents and navigation files as they were pushed, each once. The hash is XXH3-128.
CREATE TABLE contents (hash BLOB NOT NULL UNIQUE, bytes BLOB NOT NULL);

-- The latest revision is the highest that is not imported, which also marks one that was pushed apart.
CREATE TABLE revisions (
    number INTEGER PRIMARY KEY,
    imported INTEGER NOT NULL,
    made_at INTEGER NOT NULL,
    client TEXT NOT NULL,
    summary TEXT NOT NULL,
    undo_to INTEGER NOT NULL -- Where a rollback from this one goes by default. It may have been pruned. 0: nowhere.
);

CREATE TABLE assets (
    revision INTEGER NOT NULL REFERENCES revisions,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    file TEXT NOT NULL,
    hash BLOB NOT NULL REFERENCES contents (hash),
    PRIMARY KEY (revision, kind, name)
) WITHOUT ROWID;
CREATE INDEX assets_by_hash ON assets (hash);

CREATE TABLE worlds (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    pin INTEGER NOT NULL DEFAULT 0,
    saved_at INTEGER NOT NULL DEFAULT 0,
    page_bytes INTEGER NOT NULL DEFAULT 0,
    checksum INTEGER NOT NULL DEFAULT 0, -- Of the columns below.
    page_sum INTEGER NOT NULL DEFAULT 0, -- Of the pages' checksums, so that a missing page shows.
    up INTEGER NOT NULL DEFAULT 0,
    unit INTEGER NOT NULL DEFAULT 0,
    persist INTEGER NOT NULL DEFAULT 0,
    offline INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,
    tick INTEGER NOT NULL DEFAULT 0,
    clock INTEGER NOT NULL DEFAULT 0,
    driver_left_at INTEGER NOT NULL DEFAULT 0,
    actors INTEGER NOT NULL DEFAULT 0,
    agents INTEGER NOT NULL DEFAULT 0,
    extra BLOB NOT NULL DEFAULT x''
);

-- The checksum is XXH3-64, seeded with the key.
CREATE TABLE pages (
    world INTEGER NOT NULL,
    key INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (world, key)
);

-- An actor id of 2^63 or more shows as a negative number.
CREATE TABLE cooldowns (
    world INTEGER NOT NULL,
    actor_id INTEGER NOT NULL,
    tag TEXT NOT NULL COLLATE NOCASE,
    actor_name TEXT NOT NULL,
    ends INTEGER NOT NULL,
    PRIMARY KEY (world, actor_id, tag)
) WITHOUT ROWID;

CREATE VIEW tag_cooldowns AS
SELECT worlds.name AS world, actor_id, actor_name, tag, ends, max(ends - clock, 0) / 1e6 AS seconds_left
FROM cooldowns JOIN worlds ON worlds.id = cooldowns.world;

CREATE TABLE log (
    number INTEGER PRIMARY KEY,
    made_at INTEGER NOT NULL,
    client TEXT NOT NULL,
    world TEXT NOT NULL,
    action TEXT NOT NULL,
    detail TEXT NOT NULL
);
