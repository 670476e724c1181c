-- Puts the rows under a checksum that had none. sum_of_checksums is the daemon's:
-- see daemon/store/sqlite/row_checksum.h.

-- Of the world's rows in cooldowns, so that a changed, missing or stray one shows.
ALTER TABLE worlds ADD COLUMN cooldown_sum INTEGER NOT NULL DEFAULT 0;
ALTER TABLE worlds ADD COLUMN pin_complement INTEGER NOT NULL DEFAULT -1;
UPDATE worlds SET
    cooldown_sum = (SELECT sum_of_checksums(actor_id, tag, actor_name, ends) FROM cooldowns WHERE world = worlds.id),
    pin_complement = ~pin;

-- Of the revision's rows in assets.
ALTER TABLE revisions ADD COLUMN asset_sum INTEGER NOT NULL DEFAULT 0;
UPDATE revisions SET asset_sum = (SELECT sum_of_checksums(kind, name, file, hash) FROM assets WHERE revision = number);
