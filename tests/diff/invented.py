"""Small snapshots of an invented army, built record by record."""

from warlex.model.base import Holding, Place, Source, Tally
from warlex.model.records import (
    DatasheetRecord,
    DetachmentRecord,
    Keyword,
    ModelRecord,
    Parameter,
    Price,
    RuleRecord,
    SnapshotRecord,
    WeaponRecord,
    Wording,
)
from warlex.rules import parse_rule
from warlex.text.normalise import slug

FACTION = "Iron Host"
HERE = (Place(path="host.csv", sha256="ab" * 32, first_line=2, last_line=2),)
WHOLE = (
    Holding(what="datasheet", faction=FACTION),
    Holding(what="detachment", faction=FACTION),
    Holding(what="army_rule", faction=FACTION),
    Holding(what="core_stratagem"),
)


def model(name="Sentry", **changes):
    stats = {"move": 6, "toughness": 4, "save": 3, "wounds": 2, "leadership": 6, "oc": 2}
    return ModelRecord(name=name, provenance=HERE, **stats | {"invulnerable_saves": ()} | changes)


def weapon(name="Arc gun", **changes):
    stats = {"range": 24, "attacks": 2, "skill": 3, "strength": 4, "ap": 0, "damage": 1}
    rest = {"profile": None, "kind": "ranged", "abilities": ()}
    return WeaponRecord(id=slug(name), name=name, provenance=HERE, **stats | rest | changes)


def price(points, models=5, **changes):
    return Price(
        models=models, points=points, provenance=HERE, **{"description": f"{models} models"} | changes
    )


def keywords(*names, faction=FACTION):
    own = (Keyword(keyword=name, is_faction=False) for name in names)
    return (*own, Keyword(keyword=faction.upper(), is_faction=True))


def datasheet(name="Sentries", faction=FACTION, **changes):
    fields = {
        "id": f"{slug(faction)}/{slug(name)}",
        "mode": "standard",
        "legends": False,
        "models": (model(),),
        "weapons": (weapon(),),
        "prices": (price(90),),
        "keywords": keywords("INFANTRY", faction=faction),
        "core_abilities": (),
        "army_rules": (),
    }
    return DatasheetRecord(name=name, faction=faction, provenance=HERE, **fields | changes)


def detachment(name="Anvil Cohort", **changes):
    fields = {"id": f"{slug(FACTION)}/detachment/{slug(name)}", "faction": FACTION, "mode": "standard"}
    return DetachmentRecord(name=name, provenance=HERE, **fields | changes)


def rule(name, text, owner=None, kind="ability", title=None, names=None, **changes):
    """A compiled rule. `title` is its name as printed, with its tags."""
    compiled = parse_rule(text, kind, title or name, names).compiled
    mode = changes.get("mode", "standard")
    fields = {
        "id": f"{mode}/{owner.id if owner else changes.get('faction', 'core')}/{kind}/{slug(name or text)}",
        "mode": mode,
        "faction": owner and owner.faction,
        "owner": owner and owner.name,
        "owner_id": owner and owner.id,
        "wordings": (Wording(number=1, preferred=True, provenance=HERE, **dict(compiled)),),
    }
    return RuleRecord(kind=kind, name=name, **fields | changes)


def parameter(name, value, source):
    """A parameter that the first sentence of a rule gives."""
    span = (0, source.wordings[0].text.index(".") + 1)
    return Parameter(name=name, value=value, rule_id=source.id, wording=1, span=span, provenance=HERE)


def snapshot(*records, edition="10e", date=None, holdings=WHOLE, form="export"):
    def of(kind):
        return tuple(record for record in records if isinstance(record, kind))

    tally = Tally(unit="rows", read=1, kept=1)
    return SnapshotRecord(
        id=f"{edition}-{date or 'undated'}",
        edition=edition,
        date=date,
        sources=(Source(path=HERE[0].path, sha256=HERE[0].sha256, format=form, tally=tally),),
        holdings=holdings,
        datasheets=of(DatasheetRecord),
        detachments=of(DetachmentRecord),
        rules=of(RuleRecord),
        parameters=of(Parameter),
        diagnostics=(),
    )
