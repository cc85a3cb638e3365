-- A rule's rows and omissions, as one RuleModifiers in JSON. A rule with neither is not here.
CREATE TABLE rule_modifiers (
    rule INTEGER PRIMARY KEY REFERENCES rules (key),
    flat TEXT NOT NULL
);

-- The same rows, for the view.
CREATE TABLE modifiers (
    rule INTEGER NOT NULL REFERENCES rule_modifiers (rule),
    position INTEGER NOT NULL,
    value QUANTITY,
    condition TEXT NOT NULL,
    results TEXT,
    option TEXT,
    activation TEXT NOT NULL,
    need TEXT,
    side TEXT NOT NULL,
    stat TEXT NOT NULL,
    operation TEXT NOT NULL,
    optional BOOLEAN NOT NULL,
    minimum INTEGER,
    maximum INTEGER,
    times INTEGER,
    after_failed TEXT,
    effect INTEGER NOT NULL,
    PRIMARY KEY (rule, position)
) WITHOUT ROWID;

CREATE VIEW v_modifiers AS
SELECT r.snapshot, r.id AS rule_id, m.option, m.activation, m.side, m.stat, m.operation, m.value, m.condition,
    m.need, m.results, m.optional, m.minimum, m.maximum, m.times, m.after_failed, m.effect
FROM modifiers m JOIN rules r ON r.key = m.rule;

CREATE VIEW v_modifier_omissions AS
SELECT r.snapshot, r.id AS rule_id, json_extract(o.value, '$.reason') AS reason
FROM rule_modifiers f JOIN rules r ON r.key = f.rule JOIN json_each(f.flat, '$.omissions') o;
