-- A search whose plan a release can no longer load gets a new one (Store::replace_plan), and with it a new
-- revision. A range of shards means something only under the plan that numbered it. The foreign key refuses
-- the claims of a process that still has an earlier plan in memory, such as one of release 0.1.0, which
-- knows of no revision but the default.
ALTER TABLE shards ADD COLUMN plan_revision integer NOT NULL DEFAULT 0, DROP CONSTRAINT shards_search_id_fkey;
ALTER TABLE searches ADD COLUMN plan_revision integer NOT NULL DEFAULT 0, ADD UNIQUE (id, plan_revision);
ALTER TABLE shards ADD CONSTRAINT worker_has_current_plan
  FOREIGN KEY (search_id, plan_revision) REFERENCES searches (id, plan_revision) ON DELETE CASCADE;
