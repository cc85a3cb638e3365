-- Run once all rows are in, which is quicker than keeping indexes up to date.

CREATE UNIQUE INDEX records_by_id ON records (id, snapshot) WHERE id IS NOT NULL;
CREATE UNIQUE INDEX datasheets_by_id ON datasheets (id, snapshot);
CREATE INDEX datasheets_by_snapshot ON datasheets (snapshot, position);
CREATE INDEX datasheets_by_name ON datasheets (name);
CREATE INDEX models_by_parent ON models (parent, position);
CREATE INDEX weapons_by_parent ON weapons (parent, position);
CREATE INDEX weapons_by_id ON weapons (id);
CREATE INDEX prices_by_parent ON prices (parent, position);
CREATE INDEX keywords_by_keyword ON keywords (keyword);
CREATE INDEX detachments_by_snapshot ON detachments (snapshot, position);
CREATE UNIQUE INDEX rules_by_id ON rules (id, snapshot);
CREATE INDEX rules_by_snapshot ON rules (snapshot, position);
CREATE INDEX rules_by_faction ON rules (snapshot, faction, position);
CREATE INDEX rules_by_owner ON rules (owner_key);
CREATE INDEX rules_by_name ON rules (name);
CREATE INDEX wordings_by_parent ON wordings (parent, position);
CREATE INDEX terms_by_parent ON terms (parent, position);
CREATE INDEX term_uses_by_term ON term_uses (term);
CREATE INDEX effects_by_kind ON effects (kind, subject);
CREATE INDEX diagnostics_by_record ON diagnostics (snapshot, record_id);

CREATE VIEW searchable AS
SELECT w.key, r.name, w.text FROM wordings w JOIN rules r ON r.key = w.parent;

-- A row's rowid is the key of a wording.
CREATE VIRTUAL TABLE rules_fts USING fts5(
    name, text, content='searchable', content_rowid='key', tokenize='porter unicode61 remove_diacritics 2'
);
INSERT INTO rules_fts (rowid, name, text) SELECT key, name, text FROM searchable ORDER BY key;
