-- Only a search for hits alone lists or counts them by place. The others leave it null, and so spare each hit
-- one of its two index entries.
ALTER TABLE hits ALTER COLUMN place DROP NOT NULL;
DROP INDEX hits_by_place;
CREATE INDEX hits_by_place ON hits (search_id, place) WHERE place IS NOT NULL;
