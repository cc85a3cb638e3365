"""Raw records of an invented army, and a short way to link them."""

from warlex.link.snapshot import link_snapshot
from warlex.model.base import Place, Source, Tally
from warlex.model.raw import (
    RawDatasheet,
    RawInvulnerable,
    RawKeyword,
    RawModel,
    RawPrice,
    RawReference,
    RawRule,
    RawWeapon,
    Reading,
)

FACTION = "Iron Host"
_FORMATS = {"csv": "export", "json": "json", "html": "html", "txt": "text"}
_SOMEWHERE = Place(path="", sha256="", first_line=1, last_line=1)


def sheet(name="Siege Tank", faction=FACTION, **fields):
    return RawDatasheet(name=name, faction=faction, place=_SOMEWHERE, **fields)


def model(name=None, invulnerable=None, note=None, **fields):
    stats = {"move": '6"', "toughness": "4", "save": "3+", "wounds": "2", "leadership": "6+", "oc": "1"}
    saves = (RawInvulnerable(value=invulnerable, note=note),) if invulnerable else ()
    return RawModel(name=name, invulnerable=saves, place=_SOMEWHERE, **stats | fields)


def weapon(name="Flak cannon", **fields):
    stats = {"range": '24"', "attacks": "2", "skill": "3+", "strength": "5", "ap": "-1", "damage": "1"}
    return RawWeapon(name=name, place=_SOMEWHERE, **{"kind": "ranged"} | stats | fields)


def price(description, points, heading=None):
    return RawPrice(description=description, points=points, heading=heading, place=_SOMEWHERE)


def keywords(*names, is_faction=False):
    return tuple(RawKeyword(keyword=name, is_faction=is_faction, place=_SOMEWHERE) for name in names)


def reference(name, **fields):
    return RawReference(name=name, place=_SOMEWHERE, **fields)


def rule(text, name="Dig In", kind="ability", **fields):
    return RawRule(kind=kind, name=name, text=text, place=_SOMEWHERE, **fields)


def stratagem(text, name="HOLD FAST", **fields):
    return rule(text, name, "stratagem", **{"faction": FACTION, "detachment": "Bulwark", "cp": "1"} | fields)


def reading(path, *records, **fields):
    """A reading of the format that `path` ends in, with each record placed in that file."""
    source = Source(
        path=path, sha256="", format=_FORMATS[path.split(".")[1]], tally=Tally(unit="rows", read=0, kept=0)
    )
    whole = Reading(
        sources=(source,),
        edition="10e",
        datasheets=[record for record in records if isinstance(record, RawDatasheet)],
        rules=[record for record in records if isinstance(record, RawRule)],
        **fields,
    )
    return Reading.model_validate_json(whole.model_dump_json().replace('"path":""', f'"path":"{path}"'))


def link(*readings):
    return link_snapshot("10e", None, readings)


def link_sheet(**fields):
    """The snapshot of one datasheet from one source."""
    return link(reading("a.csv", sheet(**fields)))


def messages(snapshot, code):
    return [found.message for found in snapshot.diagnostics if found.code == code]


def ids(records):
    return [record.id for record in records]
