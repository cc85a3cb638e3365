"""Seeks, for each effect of a rule, an attack in which the evaluator really applies it.

The units and the weapon are made to measure from the rule's own words. The flags are those that the
evaluator itself asks for. The search is not exhaustive, so the share that it gives is a lower bound.
"""

from dataclasses import replace
from itertools import product

from warlex.model import ir
from warlex.model.records import Keyword, ModelRecord, WeaponRecord
from warlex.model.values import WeaponAbility
from warlex.play.combat.assembly import Assembly
from warlex.play.combat.engagement import Engagement
from warlex.play.interpreter.clauses import Clause
from warlex.play.table.edition import Edition
from warlex.play.table.situation import Situation
from warlex.play.table.units import Model, Part, Rank, Unit, with_implied
from warlex.play.truth import Unknown

_MOST_FLAGS = 40


def applies_whole(script, kind, parameters, *, assumed):
    """Whether each of the rule's effects on attacks is applied in some attack."""
    missing = set(script.bearing)
    for vouched, cast in product((False, True) if assumed else (False,), _casts(script.rule)):
        waiting, tried = [frozenset()], set()
        while waiting and len(tried) < _MOST_FLAGS:
            flags = waiting.pop(0)
            tried.add(flags)
            for found in _findings(script, kind, parameters, vouched, cast, flags):
                if found.truth:
                    missing.discard(id(found.effect))
                elif isinstance(found.truth, Unknown) and missing:
                    waiting += (more for more in _asked(found.truth, flags) if more not in {*tried, *waiting})
            if not missing:
                return True
    return False


def _asked(truth, flags):
    asked = {(d.field or "option", d.value) for d in truth.doubts if d.field or d.value}
    return [flags | asked, *(flags | {one} for one in sorted(asked, key=str))]


def _wanted(node, negated=False):
    """The nodes that the rule asks for, and not those that it excludes."""
    if isinstance(node, tuple):
        for each in node:
            yield from _wanted(each, negated)
    elif isinstance(node, ir.Node):
        if not negated:
            yield node
        for name in node.DEFAULTS:
            yield from _wanted(getattr(node, name), negated != isinstance(node, ir.Not))


def _casts(rule):
    """Each side, kind of weapon, match of Strength to Toughness, and set of keywords and names to try."""
    nodes = list(_wanted(rule))
    keywords = list(dict.fromkeys(node.keyword for node in nodes if isinstance(node, ir.Keyword)))
    excluded = [node.keyword for node in ir.walk(rule) if isinstance(node, ir.Keyword)]
    some = [keywords, *([k for k in keywords if k != left] for left in keywords), *([k] for k in keywords)]
    sets = [(each, each) for each in some] + [(keywords, []), ([], keywords), ([], excluded)]
    names = [node.name for node in nodes if isinstance(node, ir.Called)] or ["gun"]
    having = (node.object for node in nodes if isinstance(node, ir.Relation) and node.relation == "having")
    abilities = tuple(each for each in ir.walk(tuple(having)) if isinstance(each, WeaponAbility))
    abilities += (WeaponAbility(name="psychic"),) * (ir.State(state="psychic") in nodes)
    numbers = {n.right for n in nodes if isinstance(n, ir.Compare) and isinstance(n.right, int)}
    numbers |= {n.count for n in nodes if isinstance(n, ir.Selector) and isinstance(n.count, int)} - {1}
    compares = any(isinstance(node, ir.Compare) for node in nodes)
    for words, name, number, strength, kind, side in product(
        sets if excluded else sets[:1],
        dict.fromkeys(names),
        [1, *sorted(numbers)],
        (5, 3) if compares else (5,),
        ("ranged", "melee"),
        ("attacker", "target"),
    ):
        stats = {"range": 48, "attacks": 1, "skill": 3, "strength": strength, "ap": -1, "damage": 1}
        weapon = WeaponRecord(
            id="", name=name, profile=None, kind=kind, abilities=abilities, provenance=(), **stats
        )
        for own, size in product((True, False), {1, number}):
            yield side, weapon, words, own, number, size


def _unit(side, keywords, size, wounds, flags):
    prefix = "target_" * (side == "target")
    stats = {"move": 6, "toughness": 4, "save": 3, "wounds": 30, "leadership": 6, "oc": 1}
    line = ModelRecord(name="", invulnerable_saves=(), provenance=(), **stats)
    part = Part("", "", tuple(Keyword(keyword=k, is_faction=False) for k in keywords), (Rank(line, size),))
    led = any(field == f"{prefix}leaders" for field, _ in flags)
    parts = (part, replace(part, leader=True)) if led else (part,)
    return Unit(side, parts, set(with_implied(v for field, v in flags if field == f"{prefix}states")), wounds)


def _findings(script, kind, parameters, assumed, cast, flags):
    side, weapon, keywords, own, number, size = cast
    units = {
        each: _unit(each, words, size, number, flags)
        for each, words in zip(("attacker", "target"), keywords, strict=True)
    }
    given = dict(sorted(flags, key=str))
    # A distance is tried at the limit in question, and just beyond it.
    distance = float(given["distance"]) + (not own) if "distance" in given else None
    situation = Situation(cover="cover" in given, half_range="half_range" in given, distance=distance)
    part = units[side].parts[-1] if own and kind in ("ability", "damaged") else None
    options = tuple(value for field, value in flags if field == "option")
    clause = Clause(script, kind, side, part, None, True, assumed, options, of_weapon=side == "attacker")
    maker = Model(units["attacker"], units["attacker"].parts[-1])
    mortal = any(getattr(n, "noun", None) == "mortal_wound" for n in ir.walk(script.rule))
    if mortal:
        weapon = weapon.model_copy(
            update={"abilities": (*weapon.abilities, WeaponAbility(name="devastating wounds"))}
        )
    engagement = Engagement(
        weapon, number, maker, units["target"], situation, Edition(parameters, {}), [clause]
    )
    if mortal or script.asks_for_criticals:
        Assembly(engagement).volley()
    return engagement.findings[clause]
