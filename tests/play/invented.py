"""A small army for the evaluator, compiled from its words as any other is."""

from tests.link import invented as raw
from tests.store.invented import write_corpus
from warlex.link.snapshot import link_snapshot
from warlex.store import load_corpus

rule, stratagem = raw.rule, raw.stratagem


def gun(name="Gun", abilities="", **fields):
    """One shot at BS 3+, S 4, AP 0 and D 1, unless the fields say otherwise."""
    stats = {"attacks": "1", "strength": "4", "ap": "0"} | fields
    return raw.weapon(name, abilities=tuple(filter(None, abilities.split(", "))), **stats)


def blade(name="Blade", abilities="", **fields):
    return gun(name, abilities, kind="melee", range="Melee", **fields)


def unit(name, *rules, weapons=None, keywords=("INFANTRY",), core=(), size=1, models=None, **stats):
    """T 4, Sv 4+ and W 2, with a Gun and a Blade. A rule that is only text is named Knack."""
    return raw.sheet(
        name,
        models=models or (raw.model(name, **{"save": "4+"} | stats),),
        weapons=weapons or (gun(), blade()),
        keywords=(*raw.keywords(*keywords), *raw.keywords("IRON HOST", is_faction=True)),
        core_abilities=tuple(map(raw.reference, core)),
        prices=(raw.price(f"{size} models", "50"),),
        rules=tuple(rule(each, "Knack") if isinstance(each, str) else each for each in rules),
    )


def corpus_of(folder, *records, has_text=True):
    """The same records in a snapshot of each edition. Neither has core rules."""
    reading = raw.reading("army.csv", *records)
    snapshots = (link_snapshot(edition, None, [reading]) for edition in ("10e", "11e"))
    return load_corpus(write_corpus(folder, *snapshots, has_text=has_text))


def reasons(notes):
    return {note.name: note.reason for note in notes}
