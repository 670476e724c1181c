-- The tag cooldowns of groups, and with an empty group_name those of the world. group_id is a hash of that name.
-- These rows count in the world's cooldown_sum too.
CREATE TABLE shared_cooldowns (
    world INTEGER NOT NULL,
    group_id INTEGER NOT NULL,
    tag TEXT NOT NULL COLLATE NOCASE,
    group_name TEXT NOT NULL,
    ends INTEGER NOT NULL,
    PRIMARY KEY (world, group_id, tag)
) WITHOUT ROWID;

DROP VIEW tag_cooldowns;
CREATE VIEW tag_cooldowns AS
SELECT worlds.name AS world, actor_id, actor_name, tag, ends, max(ends - clock, 0) / 1e6 AS seconds_left,
       'actor' AS scope, NULL AS group_name
FROM cooldowns JOIN worlds ON worlds.id = cooldowns.world
UNION ALL
SELECT worlds.name, NULL, NULL, tag, ends, max(ends - clock, 0) / 1e6,
       CASE group_name WHEN '' THEN 'world' ELSE 'group' END, nullif(group_name, '')
FROM shared_cooldowns JOIN worlds ON worlds.id = shared_cooldowns.world;
