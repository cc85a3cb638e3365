"""examples/damage.ts, which reads only the JSON and the modifiers, against `warlex attack`."""

import json
import random
import shutil
import subprocess
from collections import Counter
from functools import cache

import pytest

from tests.files import ROOT
from tests.node_tools import run_tool
from warlex import Situation, attack_odds, load_corpus
from warlex.modifiers import Fact
from warlex.modifiers.conditions import atoms

KINDS = ("ability", "stratagem", "enhancement", "detachment_rule", "army_rule")
STATES = (
    "charged",
    "stationary",
    "battle_shocked",
    "below_half_strength",
    "closest",
    "leading",
    "disembarked",
)


@pytest.fixture(scope="module")
def calculator(sample_corpus, tmp_path_factory):
    """Compiles the example against a corpus's own declarations, and gives a way to ask it questions."""
    folder = tmp_path_factory.mktemp("damage")
    shutil.copytree(sample_corpus / "schema", folder / "output" / "schema")
    (folder / "examples").mkdir()
    shutil.copy(ROOT / "examples" / "damage.ts", folder / "examples")
    types = ("--types", "node", "--typeRoots", ROOT / "node_modules" / "@types")
    run_tool("tsc", "--strict", "--module", "nodenext", *types, "examples/damage.ts", cwd=folder)

    def answers(corpus, questions):
        lines = "\n".join(map(json.dumps, questions))
        command = ("node", folder / "examples" / "damage.js", corpus)
        done = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr[-1000:]
        return [float(line) for line in done.stdout.split()]

    return answers


def rows_of(rule):
    return [row for row in rule.modifiers if row.side in ("attack", "defence")]


def is_followed(rule):
    """The example says that it follows no rule on a single roll. Nor does it fire Overwatch."""
    return not any(row.times or row.after_failed or row.value == "overwatch" for row in rule.modifiers)


@cache
def units_of(catalogue):
    """Those with one stat line, one set of saves and one set of keywords."""
    return [
        sheet
        for sheet in catalogue.datasheets
        if sheet.mode == "standard" and sheet.weapons and len(sheet.models or ()) == 1 and sheet.keywords
        if not any(each.model for each in sheet.keywords)
        if not any(save.excluding for save in sheet.models[0].invulnerable_saves or ())
    ]


@cache
def rules_of(snapshot, kind):
    distinct = {rule.meaning or rule.id: rule for rule in snapshot.rules_of(kind) if rule.faction}
    return [
        rule for rule in distinct.values() if rows_of(rule) and is_followed(rule) and units_of(rule.faction)
    ]


def likely_unit(catalogue, facts, whose, dice):
    """Of a few units, the one with the most of the keywords that the facts ask about."""
    wanted = {fact.value for fact in facts if fact.of in whose}
    return max(
        dice.choices(units_of(catalogue), k=8),
        key=lambda sheet: len(wanted & {each.keyword for each in sheet.keywords}),
    )


def player(sheet, facts, who, dice, rule=None):
    """What one player says: some of the states that the rule asks about, and the rules that are used."""
    asked = [fact for fact in facts if fact.of == who and dice.random() < 0.8]
    states = [
        fact.fact if fact.fact in STATES else fact.value for fact in asked if fact.fact in (*STATES, "state")
    ]
    states += ["on objective" for fact in asked if (fact.fact, fact.value) == ("on_objective", "any")]
    # The example does not read loadouts, so it has to be told of wargear.
    said = {"states": states, "use": [each.id for each in sheet.abilities if each.flattened.wargear]}
    if rule and rule.kind == "detachment_rule":
        said["detachment"] = rule.owner.id
    if rule and rule.id not in said["use"] and (rule.kind != "detachment_rule" or dice.random() < 0.5):
        options = [row.option for row in rows_of(rule) if row.option]
        said["use"].append(f"{rule.id}={dice.choice(options)}" if options else rule.id)
    return said


def draw(snapshot, dice):
    """A rule, and an attack that it may well bear on; or None."""
    rule = dice.choice(rules_of(snapshot, dice.choice(KINDS)) or [None])
    if rule is None:
        return None
    row = dice.choice(rows_of(rule))
    attacks = row.side == "attack"
    facts = [
        each for part in (row.when, rule.flattened.bearer) for each in atoms(part) if isinstance(each, Fact)
    ]
    ours, theirs = ("attacker", "target") if attacks else ("target", "attacker")
    own = rule.owner if rule.kind == "ability" else likely_unit(rule.faction, facts, (ours, "subject"), dice)
    other = likely_unit(snapshot, facts, (theirs,), dice)
    printed = [each for sheet in (own, other) if sheet for each in sheet.rules]
    army = [link.target for link in (own and own.army_rules) or () if link.target]
    beside = rule.owner.detachment_rules if rule.kind == "detachment_rule" else ()
    if own not in units_of(rule.faction) or not all(map(is_followed, (rule, *printed, *army, *beside))):
        return None
    unit, target = (own, other) if attacks else (other, own)
    kinds = {"ranged" if each.fact == "shooting_phase" else each.fact for each in facts}
    return rule, {
        "snapshot": snapshot.id,
        "unit": unit.id,
        "weapon": dice.choice([each for each in unit.weapons if each.kind in kinds] or unit.weapons).id,
        "count": dice.randint(1, 3),
        "models": dice.choice((3, 5, 10)),
        "target": target.id,
        "targetModels": dice.choice((1, 5, 10)),
        "halfRange": dice.random() < 0.4,
        "cover": dice.random() < 0.3,
        "attacker": player(unit, facts, "attacker", dice, rule if attacks else None),
        "defender": player(target, facts, "target", dice, None if attacks else rule),
    }


def odds_of(snapshot, question):
    fields = {"half_range": question["halfRange"], "cover": question["cover"]}
    for prefix, said in (("", question["attacker"]), ("target_", question["defender"])):
        detachments = [said["detachment"]] if "detachment" in said else []
        fields |= {
            f"{prefix}states": said["states"],
            f"{prefix}use": said["use"],
            f"{prefix}detachments": detachments,
        }
    unit, weapon, target = (snapshot.get(question[name]) for name in ("unit", "weapon", "target"))
    situation = Situation(models=question["models"], target_models=question["targetModels"], **fields)
    return attack_odds(unit, weapon, target, question["count"], situation)


def compare(calculator, folder, snapshots, number):
    """Holds the two equal on so many attacks in which the drawn rule applies. Gives those rules' kinds."""
    dice, questions, expected, kinds = random.Random(14), [], [], Counter()
    while len(questions) < number:
        snapshot = dice.choice(snapshots)
        if drawn := draw(snapshot, dice):
            rule, question = drawn
            odds = odds_of(snapshot, question)
            if rule.id in (note.id for note in odds.applied):
                questions.append(question)
                expected.append(odds.mean_damage)
                kinds[rule.kind] += 1
    found = calculator(folder, questions)
    wrong = [each for each in zip(questions, expected, found, strict=True) if abs(each[1] - each[2]) > 1e-6]
    assert not wrong, "\n".join(map(json.dumps, wrong))
    return kinds


def test_it_agrees_on_the_sample(calculator, sample_corpus):
    with load_corpus(sample_corpus) as corpus:
        assert len(compare(calculator, sample_corpus, corpus.snapshots, 60)) >= 3


def test_it_agrees_on_500_real_attacks(calculator, game_corpus):
    with load_corpus(game_corpus) as corpus:
        kinds = compare(calculator, game_corpus, [corpus.snapshot("10e"), corpus.snapshot("11e")], 500)
    assert min(kinds[kind] for kind in KINDS) >= 25, kinds
