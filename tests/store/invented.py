"""A small invented snapshot in which every field of every record is used."""

from warlex import export
from warlex.model.base import Holding, Place, Source, Tally
from warlex.model.compiled import NameTags, Sentence
from warlex.model.ir import RuleIR, Unparsed
from warlex.model.records import (
    DatasheetRecord,
    DetachmentRecord,
    InvulnerableSave,
    Keyword,
    Link,
    ModelRecord,
    Parameter,
    Price,
    RuleRecord,
    SnapshotRecord,
    WeaponRecord,
    Wording,
)
from warlex.model.values import CoreAbility, Dice, OtherWeaponAbility, TargetKeywords, WeaponAbility
from warlex.store import DATABASE
from warlex.store.writer import CorpusWriter
from warlex.text.diagnostics import Diagnostic
from warlex.text.normalise import slug

SHA = "ab" * 32
HYMN = "While this model sings, the marsh lights gather."
REASON = "stopped at ‘sings, the marsh’"
REFUSAL = Diagnostic(severity="error", code="refused", message="not a rules page", path="notes.txt")


def place(line):
    return (
        Place(path="fen/wardens.txt", sha256=SHA, locator=f"#l{line}", first_line=line, last_line=line + 1),
    )


def weapon(owner, name, profile=None, kind="ranged", **fields):
    stats = {"range": 18, "attacks": 2, "skill": 3, "strength": 4, "ap": -1, "damage": 1, "abilities": ()}
    id = f"{owner}/{kind}/{slug(f'{name} {profile or str()}')}"
    return WeaponRecord(id=id, name=name, profile=profile, kind=kind, provenance=place(5), **stats | fields)


def wording(text, number=1, **fields):
    span = (0, len(text))
    sentence = Sentence(block=None, text=text, span=span, status="unparsed", reason=REASON, stopped_at=17)
    ir = RuleIR(unparsed=(Unparsed(reason=REASON, span=span),))
    usual = {"status": "unparsed", "ir": ir, "sentences": (sentence,)}
    return Wording(
        text=text, number=number, preferred=number == 1, provenance=place(20 + number), **usual | fields
    )


def rule(id, kind, name, *wordings, **fields):
    usual = {"mode": "standard", "faction": "Fen Wardens", "owner": None, "owner_id": None}
    return RuleRecord(id=id, kind=kind, name=name, wordings=wordings or (wording(HYMN),), **usual | fields)


def datasheet(id, name, faction="Fen Wardens", **fields):
    unknown = dict.fromkeys(
        ("legends", "models", "weapons", "prices", "keywords", "core_abilities", "army_rules")
    )
    usual = unknown | {"mode": "standard", "provenance": place(1)}
    return DatasheetRecord(id=id, name=name, faction=faction, **usual | fields)


def _reeve():
    saves = (
        InvulnerableSave(value=5),
        InvulnerableSave(value=4, against="ranged", conditional=True, rule_id="fen/reeve/hymn"),
    )
    stats = {
        "move": 20,
        "toughness": 5,
        "save": 3,
        "wounds": 6,
        "leadership": 7,
        "oc": 0,
        "provenance": place(2),
    }
    abilities = (
        WeaponAbility(name="heavy"),
        WeaponAbility(name="anti", value=4, against=TargetKeywords(keywords=("VEHICLE",))),
        WeaponAbility(name="rapid fire", value=Dice(sides=6, bonus=3)),
        OtherWeaponAbility(name="bog shot"),
    )
    return datasheet(
        "fen/reeve",
        "Ka’ra Rêve",
        legends=False,
        role="Characters",
        book="Index: Fen Wardens",
        flavour="She walks where the ground will not hold.",
        models=(
            ModelRecord(
                name="Rêve", invulnerable_saves=saves, base_size="40mm", printed={"move": '20+"'}, **stats
            ),
            ModelRecord(name="Heron", invulnerable_saves=saves[1:], **stats),
            ModelRecord(name="Eel", invulnerable_saves=None, **stats),
        ),
        weapons=(
            weapon("fen/reeve", "Arc gun", "low"),
            weapon("fen/reeve", "Arc gun", "high", attacks=Dice(sides=6, bonus=3), abilities=abilities),
            weapon("fen/reeve", "Gaff", skill=None, printed={"skill": "N/A"}),
            weapon("fen/reeve", "Gaff", kind="melee", range=None, damage=Dice(count=2, sides=3, bonus=-1)),
        ),
        prices=(
            Price(models=3, points=90, description="3 models", provenance=place(9)),
            Price(
                models=None,
                points=5,
                description="per gaff",
                condition="3rd+ unit",
                first_unit=3,
                last_unit=4,
                per_item="gaff",
                provenance=place(10),
            ),
        ),
        keywords=(
            Keyword(keyword="INFANTRY", is_faction=False, model="Rêve"),
            Keyword(keyword="INFANTRY", is_faction=False, model="Eel", only_in=("Mire Host",)),
            Keyword(keyword="FEN WARDENS", is_faction=True),
        ),
        core_abilities=(CoreAbility(name="deadly demise", value=Dice(sides=3)), CoreAbility(name="leader")),
        army_rules=(Link(name="High Water", id="fen/high-water"),),
        unknown_rules=("transport",),
        leads=(Link(name="Siege Punt", id="fen/punt"), Link(name="Lost Levy", id=None)),
        supports=(),
        stratagems=(Link(name="SINK", id="fen/host/sink", only_in=("Mire Host",)),),
        external_ids=("000000007",),
    )


def _rules():
    reeve = {"owner": "Ka’ra Rêve", "owner_id": "fen/reeve"}
    host = {"owner": "Mire Host", "owner_id": "fen/host"}
    reference = {"status": "reference", "ir": None, "sentences": ()}
    compiled = {"status": "compiled", "meaning": "f00d", "block_meanings": {"when": "beef"}, "ir": RuleIR()}
    when = Sentence(block="when", text="Fight phase.", span=(6, 18), status="compiled")
    gaff = (Link(name="gaff", id="fen/reeve/melee/gaff"),)
    return (
        rule(
            "fen/reeve/hymn",
            "ability",
            "Dread Hymn",
            wording(HYMN, items=gaff),
            wording("While this model sings, the eels gather.", 2),
            tags=NameTags(flags=("aura", "bondsman"), psychic_level=1),
            label="ABILITIES",
            flavour="No two hearers agree on the tune.",
            examples=("A heron hears the hymn and stays put.",),
            notes=("The hymn is meant to be sung badly.",),
            **reeve,
        ),
        rule(
            "fen/host/sink",
            "stratagem",
            "SINK",
            wording("WHEN: Fight phase.", sentences=(when,), **compiled),
            cp=1,
            category="Battle Tactic",
            turn="Either player’s turn",
            phase="Fight phase",
            only_in=("Mire Host",),
            external_ids=("12",),
            **host,
        ),
        rule(
            "fen/host/lamp",
            "enhancement",
            "Lamp",
            points=15,
            weapons=(weapon("fen/host/lamp", "Lamp"),),
            **host,
        ),
        rule("fen/high-water", "army_rule", "High Water"),
        rule("core/duck", "stratagem", "DUCK/WEAVE", faction=None, cp=1),
        rule("boarding/duck", "stratagem", "DUCK/WEAVE", faction=None, cp=2, mode="boarding_actions"),
        rule(
            "core/reach",
            "core_rule",
            "Reach",
            wording('Reach is 2".', **reference),
            faction=None,
            number="1.02",
        ),
        rule(
            "core/faq", "faq", None, wording("Q: Can eels climb?", **reference), faction=None, about="Reach"
        ),
    )


def snapshot(edition="10e", date="2026-01-02", **fields):
    reach = {"rule_id": "core/reach", "wording": 1, "span": (0, 12), "provenance": place(21)}
    parts = {
        "sources": (
            Source(
                path="fen/wardens.txt",
                sha256=SHA,
                format="text",
                tally=Tally(unit="lines", read=30, kept=25, boilerplate=4, reported=1),
            ),
        ),
        "holdings": (Holding(what="datasheet", faction="Fen Wardens", legends=True),),
        "datasheets": (
            _reeve(),
            datasheet("fen/punt", "Siege Punt", weapons=()),
            datasheet("fen/punt-legends", "Siege Punt", legends=True),
            datasheet("fen/skiff", "Skiff"),
            datasheet("marines/skiff", "Skiff", "Space Marines"),
            datasheet("templars/skiff", "Skiff", "Space Marines", subfaction="Black Templars"),
        ),
        "detachments": (
            DetachmentRecord(
                id="fen/host",
                faction="Fen Wardens",
                name="Mire Host",
                mode="standard",
                detachment_points=2,
                chapter_points={"Reed Guard": 3},
                force_dispositions=("Hold the Ford",),
                flavour="They rise with the tide and leave with it.",
                provenance=place(12),
            ),
        ),
        "rules": _rules(),
        "parameters": (
            Parameter(name="engagement_range.horizontal", value=2, **reach),
            Parameter(name="hazardous.fails_on", value=[1, 2], **reach),
            Parameter(name="lethal_hits.optional", value=False, **reach),
            Parameter(name="cover.effect", value={"kind": "save", "amount": 1}, **reach),
        ),
        "diagnostics": (
            Diagnostic(
                severity="warning",
                code="keyword_loss_suspected",
                message="a keyword may be missing before ‘the marsh lights’",
                path="fen/wardens.txt",
                line=21,
                record_id="fen/reeve/hymn",
            ),
            Diagnostic(severity="info", code="no_stat_lines", message="the page has no stat lines"),
        ),
    }
    return SnapshotRecord(id=f"{edition}-{date or 'undated'}", edition=edition, date=date, **parts | fields)


def write_corpus(folder, *snapshots, has_text=True):
    """Writes snapshots as the build does, and gives the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    with CorpusWriter(folder / DATABASE, has_text=has_text) as writer:
        for each in snapshots:
            writer.add(each)
        writer.add_diagnostics([REFUSAL])
    summaries = [export.write_snapshot(each, folder) for each in snapshots]
    export.write_manifest(summaries, folder, diagnostics=[REFUSAL], has_text=has_text)
    return folder
