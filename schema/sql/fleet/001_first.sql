-- A fleet's tables in PostgreSQL. Times are microseconds unless their type says otherwise.

CREATE SCHEMA IF NOT EXISTS copse;

-- One row. The id tells this fleet from any other.
CREATE TABLE copse.fleet (id bigint NOT NULL, version bigint NOT NULL);
INSERT INTO copse.fleet VALUES ((random() * 9e18)::bigint + 1, 0);

-- A host is a state folder. Its one lease covers all the worlds that it owns.
CREATE TABLE copse.hosts (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    release text NOT NULL,
    endpoint text NOT NULL,
    revision bigint NOT NULL,
    lease interval NOT NULL,
    renewed_at timestamptz NOT NULL
);

-- These three are as in a daemon's own store, which copies them.
CREATE TABLE copse.contents (hash bytea PRIMARY KEY, bytes bytea NOT NULL);
CREATE TABLE copse.revisions (
    number bigint PRIMARY KEY,
    imported boolean NOT NULL,
    made_at bigint NOT NULL,
    client text NOT NULL,
    summary text NOT NULL,
    undo_to bigint NOT NULL
);
CREATE TABLE copse.assets (
    revision bigint NOT NULL REFERENCES copse.revisions ON DELETE CASCADE,
    kind text NOT NULL,
    name text NOT NULL,
    file text NOT NULL,
    hash bytea NOT NULL REFERENCES copse.contents,
    PRIMARY KEY (revision, kind, name)
);
CREATE INDEX ON copse.assets (hash);

CREATE TABLE copse.worlds (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    owner bigint REFERENCES copse.hosts,
    -- Each claim raises the fence and draws a token. The token still differs if a promotion has undone a raise.
    fence bigint NOT NULL DEFAULT 0,
    token bigint NOT NULL DEFAULT 0,
    driven boolean NOT NULL DEFAULT false,
    usage bytea, -- The trees, meshes and handlers that it needs now, while it is loaded.
    wanted_until timestamptz, -- A driver on another host waits for it, so an owner without one gives way.
    -- The rest is of the checkpoint. Without one, the header is NULL.
    header bytea,
    checksum bigint NOT NULL DEFAULT 0, -- Of the header, the pin, the pages and the cooldowns.
    revision bigint NOT NULL DEFAULT 0,
    pin bigint NOT NULL DEFAULT 0,
    tick bigint NOT NULL DEFAULT 0,
    clock bigint NOT NULL DEFAULT 0,
    agents bigint NOT NULL DEFAULT 0,
    saved_at timestamptz,
    saved_by bigint, -- A host.
    stored_at bigint NOT NULL DEFAULT 0, -- When that host's own store had it, by that host's clock.
    -- As part of a key, the token cannot change while a writer holds the row FOR KEY SHARE.
    UNIQUE (id, token)
);
CREATE INDEX ON copse.worlds (owner);

CREATE TABLE copse.pages (
    world bigint NOT NULL REFERENCES copse.worlds ON DELETE CASCADE,
    checksum bigint NOT NULL, -- Of the key and the page before compression.
    key bigint NOT NULL,
    bytes bytea NOT NULL,     -- A zstd frame.
    PRIMARY KEY (world, checksum)
);

-- A shared cooldown has its group's name, or an empty one for the world, in place of the actor's.
CREATE TABLE copse.cooldowns (
    world bigint NOT NULL REFERENCES copse.worlds ON DELETE CASCADE,
    checksum bigint NOT NULL,
    shared boolean NOT NULL,
    actor_id bigint NOT NULL,
    actor_name text NOT NULL,
    tag text NOT NULL,
    ends bigint NOT NULL,
    PRIMARY KEY (world, checksum)
);
CREATE INDEX ON copse.cooldowns (actor_id);

-- Each row is a block of entries that follow the checkpoint. `opening` counts the loads of a world under one fence.
CREATE TABLE copse.journal (
    world bigint NOT NULL REFERENCES copse.worlds ON DELETE CASCADE,
    fence bigint NOT NULL,
    opening bigint NOT NULL,
    last_sequence bigint NOT NULL,
    bytes bytea NOT NULL, -- A zstd frame.
    PRIMARY KEY (world, fence, opening, last_sequence)
);

-- PostgreSQL need not try to compress these again.
ALTER TABLE copse.pages ALTER bytes SET STORAGE EXTERNAL;
ALTER TABLE copse.journal ALTER bytes SET STORAGE EXTERNAL;

CREATE VIEW copse.tag_cooldowns AS
SELECT worlds.name AS world,
       CASE WHEN NOT shared THEN actor_id END AS actor_id,
       CASE WHEN NOT shared THEN actor_name END AS actor_name,
       tag, ends, greatest(ends - clock, 0) / 1e6::float8 AS seconds_left,
       CASE WHEN NOT shared THEN 'actor' WHEN actor_name = '' THEN 'world' ELSE 'group' END AS scope,
       CASE WHEN shared THEN nullif(actor_name, '') END AS group_name
FROM copse.cooldowns JOIN copse.worlds ON worlds.id = cooldowns.world;
