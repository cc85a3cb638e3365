"""The table of verbs. The grammar, lowering, binding and the English all take a verb's facts from here.

docs/grammar.md says how to add one.
"""

from collections.abc import Set
from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias, get_args

from warlex.model.ir.sorts import FEATURES, HARM, RULES, TERRAIN, UNITS_AND_MODELS, Sort, Sorts
from warlex.model.ir.vocabulary import Noun, Preposition, Verb
from warlex.text.inflect import Forms, inflect

# A preposition, or a detail: a place ("within 3" of it"), a distance ("up to 6"") or the wounds remaining.
VerbRole: TypeAlias = Preposition | Literal["where", "distance", "wounds_left"]


@dataclass(frozen=True)
class Row:
    """One verb's facts."""

    # Its plain wordings, parted by " | ". The first is its English. An active one is in the base form, and
    # its first word inflects. A passive one is the words after "be". Other wordings are in actions.lark.
    spellings: str = ""
    _: KW_ONLY
    passive: bool = False
    # The forms of a word that -s, -ed and -ing do not give.
    irregular: Forms | None = None
    # What can do it. This settles which noun a clause such as "that was destroyed" describes.
    subjects: Set[Sort] = UNITS_AND_MODELS
    # What it can be done to. With none, it takes no object.
    objects: Set[Sort] = frozenset()
    object_optional: bool = False
    # A word that comes before its object.
    before_object: str = ""
    # What else can follow it. Any verb can have a manner, a proviso or "in place of".
    roles: Set[VerbRole] = frozenset()
    # It can be done "to" do something else.
    takes_purpose: bool = False
    # It takes time, so "after" it is later than "when" it. For any other verb the two are one moment.
    lasting: bool = False
    # It puts its object somewhere, so a place after the object says where that goes, not which one it is.
    places: bool = False
    # It cannot be an order to the player.
    units_only: bool = False
    # Its subject makes attacks, which "those attacks" can then refer to.
    attacks: bool = False
    # A bare plural after it means "any", as in "cannot target CHARACTER units".
    plural_means_any: bool = False
    # A roll that is its object is a new one, which "that roll" can then refer to.
    makes_roll: bool = False

    @property
    def wordings(self) -> list[str]:
        return self.spellings.split(" | ") if self.spellings else []


_BODIES = UNITS_AND_MODELS
_ATTACKERS: Sorts = _BODIES | {"attack", "weapon"}
_MARKED: Sorts = _BODIES | {"marker", "token", "instance"}
_SPENDABLE: Sorts = frozenset({"token", "dice", "point", "resource", "instance"})
_ANYTHING: Sorts = frozenset({*get_args(Noun), None, "name", "roll", "resource"})
_MOVING: frozenset[VerbRole] = frozenset({"where", "distance", "through", "over", "towards", "by"})
_PLACING: frozenset[VerbRole] = frozenset({"where", "on", "into", "from", "using", "wounds_left", "to"})
_AIMING: frozenset[VerbRole] = frozenset({"with", "against"})
_SCORING: frozenset[VerbRole] = frozenset({"against", "for", "with", "on"})
_USING: frozenset[VerbRole] = frozenset({"on", "for", "against", "to"})

# fmt: off
VERBS: dict[Verb, Row] = {
    # Moving
    "make": Row(
        "make", irregular=inflect("make", "made"), objects={"move", "attack", "charge", "roll", "instance"},
        roles=_MOVING | {"for", "against", "with", "from"},
        lasting=True, plural_means_any=True, makes_roll=True,
    ),
    "start": Row("start | start to perform", objects={"move", "action"}, roles={"where", "on", "for"}),
    "end": Row("end | finish", objects={"move"}, roles={"where", "on", "for"}),
    "move": Row("move", objects=_BODIES | {"marker"}, object_optional=True, roles=_MOVING, lasting=True),
    "be_moved": Row("moved", passive=True, subjects=_BODIES | {"marker", "token"}, roles=_MOVING),
    "remain_stationary": Row("remain stationary", units_only=True),
    "declare": Row("declare", objects={"charge"}, roles=_AIMING | {"for"}),
    "be_charged": Row("charged", passive=True, roles={"by", "with"}),
    "be_made": Row(
        "made", passive=True, subjects={"attack", "move", "charge"}, roles=_AIMING | {"by", "for", "using"}
    ),
    "embark": Row(
        "embark", objects=_BODIES, object_optional=True, before_object="within",
        units_only=True, plural_means_any=True,
    ),
    "disembark": Row("disembark", roles={"from", "where"}, units_only=True),

    # Attacking
    "shoot": Row(
        "shoot", irregular=inflect("shoot", "shot"), objects=_BODIES, object_optional=True, roles=_AIMING,
        lasting=True, units_only=True, attacks=True,
    ),
    "fight": Row(
        "fight", irregular=inflect("fight", "fought"), roles=_AIMING,
        lasting=True, units_only=True, attacks=True,
    ),
    "attack": Row("attack", objects=_BODIES, object_optional=True, roles=_AIMING, lasting=True, attacks=True),
    "fire_overwatch": Row("fire overwatch", roles=_AIMING, lasting=True, attacks=True),
    "select_targets": Row("select targets | select a target", roles={"for"}, attacks=True),
    "target": Row(
        "target", subjects=_ATTACKERS, objects=_BODIES, roles={"with", "by", "for", "even_with"},
        plural_means_any=True,
    ),
    "be_targeted": Row("targeted", passive=True, roles={"with", "by", "for"}),
    "hit": Row(
        "hit", irregular=inflect("hit", "hit", ing="hitting"), subjects=_ATTACKERS,
        objects=_BODIES, object_optional=True, roles=_SCORING,
    ),
    "be_hit": Row("hit", passive=True, roles={"by", "with"}),
    "wound": Row("wound", subjects=_ATTACKERS, objects=_BODIES, object_optional=True, roles=_SCORING),
    "score": Row(
        "score", subjects=_ATTACKERS, objects={"hit", "critical_hit", "critical_wound", "wound"},
        roles=_SCORING, plural_means_any=True,
    ),
    "be_scored": Row("scored", passive=True, subjects=HARM, roles=_SCORING),
    "allocate": Row("allocate", objects={"attack", "mortal_wound", "wound"}, roles={"to"}),
    "be_allocated": Row("allocated", passive=True, subjects=HARM, roles={"to"}),
    "inflict": Row(
        "inflict", subjects=_ATTACKERS, objects={"mortal_wound", "wound"}, roles={"on", "by", "using"},
        plural_means_any=True,
    ),
    "be_inflicted": Row("inflicted", passive=True, subjects=HARM, roles={"on", "by"}),
    "suffer": Row("suffer", objects={"mortal_wound", "wound"}, roles={"by", "from"}, plural_means_any=True),
    "lose": Row(
        "lose", irregular=inflect("lose", "lost"),
        objects={"model", "wound", "token", "resource", "instance"}, roles={"by", "from"},
    ),
    "destroy": Row(
        "destroy", subjects=_ATTACKERS, objects=_BODIES, roles={"by", "with"}, plural_means_any=True
    ),
    "be_destroyed": Row("destroyed", passive=True, roles={"by", "with", "where"}, lasting=True),

    # Healing
    "regain": Row("regain", objects={"wound"}, roles={"by", "from"}),
    "reanimate": Row("reanimate", objects={"wound"}),
    "repair": Row("repair", objects=_BODIES),
    "be_repaired": Row("repaired", passive=True, roles={"by", "using"}),
    "resurrect": Row("resurrect", objects=_BODIES, object_optional=True),
    "revive": Row("revive", objects=_BODIES, roles=_PLACING),

    # Rolling. To take a test, or to roll a roll, is to `make` it.
    "roll": Row(),
    "take": Row(irregular=inflect("take", "took", "taken")),
    "be_taken": Row("taken", passive=True, roles={"by"}),
    "pass": Row("pass", objects={"roll"}, roles={"for"}, makes_roll=True),
    "fail": Row("fail", objects={"roll"}, object_optional=True, roles={"for"}, makes_roll=True),
    "reroll": Row(objects={"roll"}, roles={"for"}),

    # Setting up and removing
    "arrive": Row("arrive | arrive back", roles=_PLACING),
    "set_up": Row(
        "set up", irregular=inflect("set", "set", ing="setting"), objects=_BODIES | {"marker", "token"},
        roles=_PLACING | {"for"}, places=True,
    ),
    "be_set_up": Row("set up | set back up", passive=True, roles=_PLACING),
    "deploy": Row(
        "deploy", objects=_BODIES, object_optional=True, roles=_PLACING, lasting=True, places=True
    ),
    "redeploy": Row("redeploy", objects=_BODIES, roles=_PLACING),
    "place": Row(
        "place | put", irregular=inflect("put", "put", ing="putting"), objects=_MARKED, roles=_PLACING,
        places=True,
    ),
    "be_placed": Row("placed | put", passive=True, roles=_PLACING),
    "remove": Row("remove", objects=_MARKED, roles={"from"}, lasting=True),
    "be_removed": Row("removed", passive=True, roles={"from"}, lasting=True),
    "return": Row("return", objects=_BODIES, roles=_PLACING),
    "be_returned": Row("returned", passive=True, roles=_PLACING),
    "add": Row("add", objects=_BODIES | {"token", "dice"}, roles=_PLACING),
    "start_the_battle": Row("start the battle | start the game", roles={"where", "into", "with"}),

    # Building an army
    "interact": Row("interact with", objects=TERRAIN),
    "muster": Row("muster your army"),
    "include": Row(
        "include | contain", objects=_BODIES | {"enhancement"}, roles={"where", "using"},
        plural_means_any=True,
    ),
    "be_included": Row("included", passive=True, subjects=_BODIES | {"enhancement"}, roles={"where"}),
    "be_given": Row("given", passive=True, objects={"enhancement", "name"}),
    "attach": Row("attach", objects=_BODIES, object_optional=True, roles={"to"}),
    "be_attached": Row("attached", passive=True, roles={"to"}),
    "join": Row("join", objects=_BODIES),
    "split": Row(),
    "be_split": Row("split", passive=True, roles={"into"}),
    "take_part_in_the_battle": Row("take part in the battle"),
    "take_up_the_space_of": Row("take up the space of", objects=_BODIES),

    # Rules and resources
    "select": Row(
        "select", objects=_ANYTHING, roles={"for", "as", "with"}, takes_purpose=True, plural_means_any=True
    ),
    "be_selected": Row(
        "selected", passive=True, subjects=_BODIES | FEATURES | RULES | {"weapon"},
        roles={"for", "as", "with", "by"},
    ),
    "use": Row(
        "use", objects=RULES | {None, "name", "weapon", "dice", "roll", "marker"}, roles=_USING,
        takes_purpose=True, lasting=True, plural_means_any=True,
    ),
    "be_used": Row("used", passive=True, subjects=RULES | {"weapon"}, roles=_USING),
    "resolve": Row(
        "resolve", objects={"attack", "charge", "ability", "stratagem", "instance", "name"},
        roles=_AIMING | {"for"}, lasting=True,
    ),
    "be_resolved": Row("resolved", passive=True),
    "activate": Row("activate", objects=RULES | {None, "name"}, object_optional=True),
    "be_activated": Row("activated", passive=True, subjects=RULES),
    "become_available": Row("become available", subjects=RULES),
    "affect": Row("affect", subjects=RULES, objects=_BODIES, plural_means_any=True),
    "be_affected": Row("affected", passive=True, roles={"by", "with"}),
    "perform": Row(
        "perform | call | unleash | invoke | trigger | give in to",
        objects={"action", "name", "instance", "ability"}, roles={"for", "on"}, lasting=True,
    ),
    "attempt": Row("attempt", objects={"instance", "name"}),
    "manifest": Row("manifest", objects={"instance", "name"}),
    "achieve": Row("achieve | complete", objects={"instance", "name", "action"}),
    "channel_the_warp": Row(
        "channel the warp", irregular=inflect("channel", "channelled", ing="channelling")
    ),
    "issue": Row(
        "issue", objects={"order", "name"}, object_optional=True, roles={"to", "by"}, plural_means_any=True
    ),
    "be_issued": Row(
        "issued", passive=True, subjects=_BODIES | {"order"}, objects={"order", "name"}, object_optional=True,
        roles={"to", "by"},
    ),
    "spend": Row(
        "spend | expend", irregular=inflect("spend", "spent"), objects=_SPENDABLE,
        roles={"by", "from", "using", "on"}, takes_purpose=True, plural_means_any=True,
    ),
    "gain": Row(objects=_SPENDABLE, roles={"by", "from"}),
    "discard": Row("discard", objects={"token", "dice"}, roles={"from"}),

    "be_discarded": Row("discarded", passive=True, subjects={"token", "dice"}, roles={"from"}),
    # The battlefield
    "control": Row(
        "control", irregular=inflect("control", "controlled", ing="controlling"), objects={"objective_marker"}
    ),
    "lose_control_of": Row("lose control of", objects={"objective_marker"}),
    "secure": Row("secure", objects={"objective_marker"}),
    "seize": Row("seize", objects={"objective_marker"}),
    "be_seized": Row("seized", passive=True, subjects={"objective_marker"}, roles={"by"}),
    "ignore": Row("ignore", objects=_BODIES | FEATURES | {"name"}),
    "operate": Row("operate | attempt to operate", objects={"hatchway"}),
    "open": Row("open", objects={"hatchway"}),
    "be_opened": Row("opened", passive=True),
    "close": Row("close", objects={"hatchway"}),
    "be_closed": Row("closed", passive=True),

    # Others
    "be": Row(
        "become | act as", irregular=inflect("become", "became", "become"), objects=_BODIES | {"name"},
        roles={"for", "by"},
    ),
    "do_so": Row("do so | do this", roles={"to"}, irregular=inflect("do", "did", "done", third="does")),
    "act_normally": Row("act normally"),
    "enable": Row("enable", objects=_BODIES, takes_purpose=True),
    "cause": Row("cause", subjects=_ATTACKERS, objects=_BODIES, takes_purpose=True),
    "prevent": Row(objects=_BODIES | {"hatchway"}, takes_purpose=True),
    "count": Row("count | determine how many models are in", objects=_BODIES, roles={"for"}),
    "determine": Row(objects=_BODIES | {"ability"}, takes_purpose=True),
    "measure_distances": Row("measure distances | measure range", roles={"from", "to", "for"}),
    "determine_visibility": Row("determine visibility", roles={"from"}),
}
# fmt: on

# The irregular words of the grammar that are no verb of the IR.
_OTHER_IRREGULAR = (
    inflect("be", "was", "been", third="is", ing="being"),
    inflect("have", "had", third="has"),
    inflect("choose", "chose", "chosen"),
    inflect("fall", "fell", "fallen"),
)
IRREGULAR: dict[str, Forms] = {
    forms.base: forms for forms in (*_OTHER_IRREGULAR, *(row.irregular for row in VERBS.values())) if forms
}


def conjugate(word: str) -> Forms:
    """The forms of a word, from its base form."""
    return IRREGULAR.get(word) or inflect(word)


def every_form(word: str) -> set[str]:
    """What `"word*"` matches in the grammar."""
    return {*conjugate(word), *(("are", "were") if word == "be" else ())}
