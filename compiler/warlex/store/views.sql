-- The flat views are the public face of the database: add to them, and rename nothing.

CREATE VIEW v_datasheets AS
SELECT snapshot, id, faction, name, mode, legends FROM datasheets;

-- `invulnerable` is the save that always applies. v_invulnerable_saves has the limited ones too.
CREATE VIEW v_models AS
SELECT d.snapshot, d.id AS datasheet_id, d.faction, d.name AS datasheet, m.name AS model,
    m.move, m.toughness, m.save, m.wounds, m.leadership, m.oc,
    (SELECT min(value) FROM invulnerable_saves WHERE parent = m.key AND against IS NULL AND NOT conditional)
        AS invulnerable
FROM models m JOIN datasheets d ON d.key = m.parent;

CREATE VIEW v_invulnerable_saves AS
SELECT d.snapshot, d.id AS datasheet_id, d.faction, d.name AS datasheet, m.name AS model,
    s.value, s.against, s.conditional, r.id AS rule_id
FROM invulnerable_saves s
JOIN models m ON m.key = s.parent
JOIN datasheets d ON d.key = m.parent
LEFT JOIN rules r ON r.key = s.rule;

CREATE VIEW v_weapons AS
SELECT d.snapshot, d.id AS datasheet_id, d.faction, d.name AS datasheet, w.name AS weapon, w.profile, w.kind,
    w.range, w.attacks, w.skill, w.strength, w.ap, w.damage, w.ability_names AS abilities
FROM weapons w JOIN datasheets d ON d.key = w.parent;

CREATE VIEW v_points AS
SELECT d.snapshot, d.id AS datasheet_id, d.faction, d.name AS datasheet, p.models, p.points, p.condition
FROM prices p JOIN datasheets d ON d.key = p.parent;

-- A keyword that several of a unit's models have is one row.
CREATE VIEW v_keywords AS
SELECT DISTINCT d.snapshot, d.id AS datasheet_id, d.faction, d.name AS datasheet, k.keyword, k.is_faction
FROM keywords k JOIN datasheets d ON d.key = k.parent;

CREATE VIEW v_leaders AS
SELECT a.snapshot, l.id AS leader_id, a.leader, a.relation, u.id AS unit_id, a.unit,
    a.only_in, a.not_in, a.with_keyword, r.id AS rule_id
FROM attachments a
LEFT JOIN datasheets l ON l.key = a.leader_key
LEFT JOIN datasheets u ON u.key = a.unit_key
LEFT JOIN rules r ON r.key = a.rule;

CREATE VIEW v_detachments AS
SELECT snapshot, id, faction, name, detachment_points, force_dispositions, subfaction, mode FROM detachments;

CREATE VIEW v_enhancements AS
SELECT r.snapshot, r.id, r.faction, r.owner AS detachment, r.name, r.points, d.id AS detachment_id, r.mode
FROM rules r LEFT JOIN detachments d ON d.key = r.owner_key
WHERE r.kind = 'enhancement';

CREATE VIEW v_rules AS
SELECT r.snapshot, r.id, r.kind, r.mode, r.faction, r.owner, r.name, r.cp, nullif(w.text, '') AS text,
    w.status, w.meaning, w.ir, w.number AS wording, w.preferred
FROM wordings w JOIN rules r ON r.key = w.parent;

CREATE VIEW v_amendments AS
SELECT r.snapshot, r.id AS rule_id, w.number AS wording, w.status, json_extract(w.amendment, '$.reason') AS reason
FROM wordings w JOIN rules r ON r.key = w.parent
WHERE w.amendment IS NOT NULL;

CREATE VIEW v_terms AS
SELECT r.snapshot, r.faction, t.name, t.sort, r.id AS rule_id, t.id FROM terms t JOIN rules r ON r.key = t.parent;

-- `name` is as the definition has it, and `used_as` as the IR of the use has it.
CREATE VIEW v_term_uses AS
SELECT r.snapshot, r.id AS rule_id, w.number AS wording, coalesce(t.name, u.name) AS name, d.id AS defined_by,
    t.id AS term_id, u.name AS used_as
FROM term_uses u
JOIN wordings w ON w.key = u.parent
JOIN rules r ON r.key = w.parent
LEFT JOIN terms t ON t.key = u.term
LEFT JOIN rules d ON d.key = u.rule;

CREATE VIEW v_sentences AS
SELECT r.snapshot, r.id AS rule_id, w.number AS wording, s.block, nullif(s.text, '') AS text, s.status, s.reason
FROM sentences s JOIN wordings w ON w.key = s.parent JOIN rules r ON r.key = w.parent;

CREATE VIEW v_effects AS
SELECT r.snapshot, r.id AS rule_id, w.number AS wording,
    e.kind, e.subject, e.role, e.operation, e.value, e.attack, e.conditional
FROM effects e JOIN wordings w ON w.key = e.parent JOIN rules r ON r.key = w.parent;

CREATE VIEW v_parameters AS
SELECT p.snapshot, p.name, p.value, r.id AS rule_id FROM parameters p JOIN rules r ON r.key = p.rule;

CREATE VIEW v_provenance AS
SELECT r.snapshot, r.id AS record_id, NULL AS wording, f.path, f.sha256, p.locator, p.first_line, p.last_line
FROM provenance p JOIN files f ON f.key = p.file JOIN records r ON r.key = p.parent
WHERE r.id IS NOT NULL
UNION ALL
SELECT r.snapshot, r.id, w.number, f.path, f.sha256, p.locator, p.first_line, p.last_line
FROM provenance p
JOIN files f ON f.key = p.file
JOIN wordings w ON w.key = p.parent
JOIN rules r ON r.key = w.parent;

CREATE VIEW v_diagnostics AS
SELECT snapshot, severity, code, path, line, message FROM diagnostics;
