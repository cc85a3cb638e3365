-- One table for each kind of record, with a column for each of its fields (see tables.py).
-- A row belongs to the record in `parent`, or to a snapshot, and `position` keeps its order there.
-- NULL is unknown. `unknown` lists the child tables' fields that are unknown rather than empty.
-- A QUANTITY is an integer, or dice as text such as 'D6+3'.

CREATE TABLE corpus (
    format_version INTEGER NOT NULL,
    has_text BOOLEAN NOT NULL,
    credit TEXT NOT NULL,
    warlex_version TEXT NOT NULL,
    meaning_version INTEGER NOT NULL
);

CREATE TABLE snapshots (
    id TEXT PRIMARY KEY,
    edition TEXT NOT NULL,
    date TEXT
);

CREATE TABLE sources (
    snapshot TEXT NOT NULL REFERENCES snapshots (id),
    position INTEGER NOT NULL,
    path TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    format TEXT NOT NULL,
    tally JSON TEXT NOT NULL,
    data_version INTEGER,
    PRIMARY KEY (snapshot, position)
) WITHOUT ROWID;

CREATE TABLE holdings (
    snapshot TEXT NOT NULL REFERENCES snapshots (id),
    position INTEGER NOT NULL,
    what TEXT NOT NULL,
    faction TEXT,
    mode TEXT NOT NULL,
    legends BOOLEAN NOT NULL,
    allies BOOLEAN NOT NULL,
    PRIMARY KEY (snapshot, position)
) WITHOUT ROWID;

-- The units that saved pages only name. Rules are compiled with these names too.
CREATE TABLE listings (
    snapshot TEXT NOT NULL REFERENCES snapshots (id),
    position INTEGER NOT NULL,
    faction TEXT NOT NULL,
    names JSON TEXT NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (snapshot, position)
) WITHOUT ROWID;

-- Every row that another can point at. A key holds within one file; an id holds across builds.
CREATE TABLE records (
    key INTEGER PRIMARY KEY,
    snapshot TEXT NOT NULL REFERENCES snapshots (id),
    id TEXT,
    stored_in TEXT NOT NULL
);

CREATE TABLE datasheets (
    key INTEGER PRIMARY KEY REFERENCES records (key),
    snapshot TEXT NOT NULL REFERENCES snapshots (id),
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    faction TEXT NOT NULL,
    subfaction TEXT,
    name TEXT NOT NULL,
    mode TEXT NOT NULL,
    legends BOOLEAN,
    role TEXT,
    book TEXT,
    flavour TEXT,
    core_abilities JSON TEXT,
    unknown_weapons JSON TEXT NOT NULL,
    unknown_rules JSON TEXT NOT NULL,
    external_ids JSON TEXT NOT NULL,
    unknown JSON TEXT NOT NULL
);

CREATE TABLE models (
    key INTEGER PRIMARY KEY REFERENCES records (key),
    parent INTEGER NOT NULL REFERENCES datasheets (key),
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    move INTEGER,
    toughness INTEGER,
    save INTEGER,
    wounds INTEGER,
    leadership INTEGER,
    oc INTEGER,
    base_size TEXT,
    printed JSON TEXT NOT NULL,
    unknown JSON TEXT NOT NULL
);

CREATE TABLE invulnerable_saves (
    parent INTEGER NOT NULL REFERENCES models (key),
    position INTEGER NOT NULL,
    value INTEGER NOT NULL,
    against TEXT,
    conditional BOOLEAN NOT NULL,
    rule INTEGER REFERENCES rules (key),
    excluding TEXT,
    PRIMARY KEY (parent, position)
) WITHOUT ROWID;

-- The parent is a datasheet, or the rule that brings the weapon.
CREATE TABLE weapons (
    key INTEGER PRIMARY KEY REFERENCES records (key),
    parent INTEGER NOT NULL REFERENCES records (key),
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    profile TEXT,
    kind TEXT NOT NULL,
    range INTEGER,
    attacks QUANTITY,
    skill INTEGER,
    strength QUANTITY,
    ap INTEGER,
    damage QUANTITY,
    abilities JSON TEXT NOT NULL,
    ability_names JSON TEXT NOT NULL,
    printed JSON TEXT NOT NULL
);

CREATE TABLE prices (
    key INTEGER PRIMARY KEY REFERENCES records (key),
    parent INTEGER NOT NULL REFERENCES datasheets (key),
    position INTEGER NOT NULL,
    models INTEGER,
    points INTEGER NOT NULL,
    description TEXT NOT NULL,
    condition TEXT,
    first_unit INTEGER,
    last_unit INTEGER,
    per_item TEXT
);

CREATE TABLE keywords (
    parent INTEGER NOT NULL REFERENCES datasheets (key),
    position INTEGER NOT NULL,
    keyword TEXT NOT NULL,
    is_faction BOOLEAN NOT NULL,
    model TEXT,
    only_in JSON TEXT NOT NULL,
    PRIMARY KEY (parent, position)
) WITHOUT ROWID;

CREATE TABLE detachments (
    key INTEGER PRIMARY KEY REFERENCES records (key),
    snapshot TEXT NOT NULL REFERENCES snapshots (id),
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    faction TEXT NOT NULL,
    subfaction TEXT,
    name TEXT NOT NULL,
    mode TEXT NOT NULL,
    detachment_points INTEGER,
    chapter_points JSON TEXT NOT NULL,
    force_dispositions JSON TEXT NOT NULL,
    flavour TEXT,
    external_ids JSON TEXT NOT NULL
);

CREATE TABLE rules (
    key INTEGER PRIMARY KEY REFERENCES records (key),
    snapshot TEXT NOT NULL REFERENCES snapshots (id),
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    mode TEXT NOT NULL,
    faction TEXT,
    owner TEXT,
    owner_key INTEGER REFERENCES records (key),
    name TEXT,
    tags JSON TEXT NOT NULL,
    cp INTEGER,
    points INTEGER,
    category TEXT,
    label TEXT,
    number TEXT,
    turn TEXT,
    phase TEXT,
    about TEXT,
    flavour TEXT,
    examples JSON TEXT NOT NULL,
    notes JSON TEXT NOT NULL,
    only_in JSON TEXT NOT NULL,
    external_ids JSON TEXT NOT NULL
);

CREATE TABLE wordings (
    key INTEGER PRIMARY KEY REFERENCES records (key),
    parent INTEGER NOT NULL REFERENCES rules (key),
    position INTEGER NOT NULL,
    number INTEGER NOT NULL,
    preferred BOOLEAN NOT NULL,
    amendment JSON TEXT,
    status TEXT NOT NULL,
    meaning TEXT,
    block_meanings JSON TEXT NOT NULL,
    text TEXT NOT NULL,
    ir IR TEXT
);

CREATE TABLE terms (
    key INTEGER PRIMARY KEY REFERENCES records (key),
    parent INTEGER NOT NULL REFERENCES rules (key),
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    sort TEXT,
    span JSON TEXT
);

-- `rule` is the one that defines the term.
CREATE TABLE term_uses (
    parent INTEGER NOT NULL REFERENCES wordings (key),
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    term INTEGER REFERENCES terms (key),
    rule INTEGER REFERENCES rules (key),
    spans JSON TEXT NOT NULL,
    PRIMARY KEY (parent, position)
) WITHOUT ROWID;

CREATE TABLE sentences (
    parent INTEGER NOT NULL REFERENCES wordings (key),
    position INTEGER NOT NULL,
    block TEXT,
    text TEXT NOT NULL,
    span JSON TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    stopped_at INTEGER,
    PRIMARY KEY (parent, position)
) WITHOUT ROWID;

-- A summary of the IR, for queries.
CREATE TABLE effects (
    parent INTEGER NOT NULL REFERENCES wordings (key),
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT,
    role TEXT,
    operation TEXT,
    value QUANTITY,
    attack TEXT,
    conditional BOOLEAN NOT NULL,
    PRIMARY KEY (parent, position)
) WITHOUT ROWID;

-- What a datasheet or a wording names. `target` is NULL where the snapshot does not hold it.
CREATE TABLE links (
    parent INTEGER NOT NULL REFERENCES records (key),
    relation TEXT NOT NULL,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    target INTEGER REFERENCES records (key),
    only_in JSON TEXT NOT NULL,
    not_in JSON TEXT NOT NULL,
    with_keyword TEXT,
    PRIMARY KEY (parent, relation, position)
) WITHOUT ROWID;

-- Each leader and unit that can be attached, from both datasheets' lists and from `rule`, a unit's ability.
CREATE TABLE attachments (
    snapshot TEXT NOT NULL REFERENCES snapshots (id),
    position INTEGER NOT NULL,
    leader TEXT NOT NULL,
    leader_key INTEGER REFERENCES datasheets (key),
    relation TEXT,
    unit TEXT NOT NULL,
    unit_key INTEGER REFERENCES datasheets (key),
    only_in JSON TEXT NOT NULL,
    not_in JSON TEXT NOT NULL,
    with_keyword TEXT,
    rule INTEGER REFERENCES rules (key),
    PRIMARY KEY (snapshot, position)
) WITHOUT ROWID;

CREATE TABLE parameters (
    key INTEGER PRIMARY KEY REFERENCES records (key),
    snapshot TEXT NOT NULL REFERENCES snapshots (id),
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    value JSON TEXT,
    rule INTEGER NOT NULL REFERENCES rules (key),
    wording INTEGER NOT NULL,
    span JSON TEXT NOT NULL
);

CREATE TABLE files (
    key INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    sha256 TEXT NOT NULL
);

CREATE TABLE provenance (
    parent INTEGER NOT NULL REFERENCES records (key),
    position INTEGER NOT NULL,
    file INTEGER NOT NULL REFERENCES files (key),
    locator TEXT,
    first_line INTEGER,
    last_line INTEGER,
    PRIMARY KEY (parent, position)
) WITHOUT ROWID;

-- `snapshot` is NULL for what concerns the build as a whole, such as a rejected file.
CREATE TABLE diagnostics (
    snapshot TEXT REFERENCES snapshots (id),
    position INTEGER NOT NULL,
    severity TEXT NOT NULL,
    code TEXT NOT NULL,
    message TEXT NOT NULL,
    path TEXT,
    line INTEGER,
    record_id TEXT
);
