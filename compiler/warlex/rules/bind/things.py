"""Binds noun phrases, and labels those that later words can point back to."""

from dataclasses import replace
from typing import assert_never

from warlex.lower import syntax
from warlex.lower.syntax import Anaphor, Phrase
from warlex.model import ir
from warlex.model.ir.descriptions import Condition, Thing
from warlex.model.ir.edits import introduced_in, replaced
from warlex.model.ir.vocabulary import Quantifier, RollName
from warlex.model.refusal import RefusalError
from warlex.rules.bind.discourse import NESTED, PLAIN, TOPIC, Position, nothing_before
from warlex.rules.bind.implied import own_part, own_weapon
from warlex.rules.bind.leaning import LEANING, YOU_SELECTED
from warlex.rules.bind.mentions import (
    ATTACK_ROLLS,
    ENEMY,
    FRIENDLY,
    OWN_ROLES,
    ROLE_NOUNS,
    THAT_ATTACK,
    THIS_MODEL,
    THIS_UNIT,
    Mention,
    Sort,
    Trait,
    agreed,
    as_noun,
    referent_of,
    side_of,
    sort_of_name,
    traits_of,
)
from warlex.rules.bind.own_deeds import with_own_deeds
from warlex.rules.bind.pointers import Pointers, is_generic

TESTS = frozenset({"battle_shock", "leadership", "desperate_escape", "hazard", "psychic"})
_PARTS_OF_AN_ATTACK = {"the_target", "the_attacking_model", "the_attacking_unit", "the_attacking_weapon"}
_ROLLS_OF_A_MOVE: dict[str, tuple[RollName, ...]] = {
    "advance": ("advance",),
    "charge": ("charge",),
    "fall_back": ("desperate_escape", "hazard"),
}
_IN_A_DESCRIPTION = Position(nested=True, tested=True)


class Things(Pointers):
    def __init__(self, *, owned: bool) -> None:
        super().__init__(owned=owned)
        # Whose each named thing is, where the rule has said that it is its owner's.
        self._owners: dict[str, ir.Role] = {}
        # The name of the rule whose activation is the last trigger.
        self._activated: str | None = None
        # The one model or unit, of several that have the ability, that uses it.
        self._user: Mention | None = None
        # The last roll that a step of this rule called for.
        self._called_for: Mention | None = None

    def thing(self, thing: syntax.Thing, at: Position = PLAIN) -> Thing:
        match thing:
            case syntax.Gap():
                return self._gap(thing)
            case ir.Role():
                return self._role(thing, at)
            case Phrase():
                return self._phrase(thing, at)
            case Anaphor():
                return self._anaphor(thing, at)
            case syntax.Named() | syntax.Ability():
                return self._named(thing, at)
            case syntax.Group():
                return self._group(thing, at)
            case syntax.UnitOf():
                return self._unit_of(thing, at)
            case syntax.Roll():
                return self.roll(thing, at)
            case syntax.Resource():
                return thing.as_a(ir.Resource, amount=self.optional_amount(thing.amount, at.inner))
            case ir.Ref():
                if at.topic and (known := self._last_mention_of(thing)):
                    self.mentions.append(replace(known, topic=True))
                return thing
            case ir.Benefit():
                return thing
        assert_never(thing)

    def target(self, thing: syntax.Thing) -> Thing:
        """Binds one of a stratagem's targets."""
        before = len(self.mentions)
        self._in_target = True
        bound = self.thing(thing, TOPIC)
        self._in_target = False
        for mention in self.mentions[before:]:
            mention.target = mention.topic
        return bound

    def _phrase(self, phrase: Phrase, at: Position) -> Thing:
        if phrase.points_back and self.owned and (own := own_part(phrase, self.mentions)):
            self._note("own_part", phrase.span)
            phrase = own
        if self.owned and at.topic and not at.nested and (own := own_weapon(phrase, self.mentions)):
            self._note("own_weapon", phrase.span)
            phrase = own
        if phrase.points_back:
            return self._anaphor(phrase.as_a(Anaphor, pointer="that"), at)
        if self._is_the_one_selected(phrase):
            rest = tuple(part for part in phrase.filters if part != YOU_SELECTED)
            return self._anaphor(phrase.as_a(Anaphor, pointer="that", selected=True, filters=rest), at)
        for rule in LEANING if phrase.filters and self.mentions else ():
            if leaning := rule(phrase, self._reachable):
                self._note(rule.__name__, phrase.span, self._use(leaning.on).referent)
                return self.thing(leaning.words, at)
        phrase = with_own_deeds(self._among_those_picked(phrase), self.mentions)
        relations = (part for part in phrase.filters if isinstance(part, syntax.Relation))
        owner = next((part for part in relations if part.relation in ("in", "belonging_to")), None)
        # The unit in "models in that unit" is as much the topic as they are.
        all_of_it = (phrase.plural or phrase.quantifier == "all") and not at.nested
        owner_at = at._replace(selected=False, tested=True) if all_of_it else _IN_A_DESCRIPTION
        if owner and phrase.noun == "attack" and owner.object == Anaphor(pointer="it"):
            self._settle_it(phrase)
        filters: list[Condition] = []
        with self._done_by(None):
            for part in phrase.filters:
                if owner and part is owner:
                    bound = self.thing(owner.object, owner_at)
                    if phrase.noun in ("weapon", "attack") and _is_a_class(owner.object):
                        self._note_a_whole_class(bound)
                    self._actor = referent_of(bound) if phrase.noun in ("attack", "model") else None
                    filters.append(owner.as_a(ir.Relation, object=bound))
                else:
                    filters.append(self.condition(part, _IN_A_DESCRIPTION))
        selector = ir.Selector(
            noun=phrase.noun,
            quantifier=_quantifier(phrase, at),
            count=self.optional_amount(phrase.count, _IN_A_DESCRIPTION),
            filters=tuple(filters),
            instead_of=phrase.instead_of,
            span=phrase.span,
        )
        return self._introduce(selector, phrase, at)

    def _among_those_picked(self, each: Phrase) -> Phrase:
        """After "up to two units", "roll one D6 for each unit" rolls for those."""
        plain = each.quantifier == "all" and not (each.filters or each.plural or each.label or each.bare)
        if not plain or each.noun not in ("unit", "model") or each is self.subject.words:
            return each
        if not any((m.target or m.selected) and m.plural and m.noun == each.noun for m in self._reachable()):
            return each
        those = Anaphor(pointer="that", noun=each.noun, plural=True, span=each.span)
        return each.but(filters=(syntax.Relation(relation="among", object=those),))

    def _note_a_whole_class(self, owners: Thing) -> None:
        """In "BEAST units’ weapons have X and those units have Y", Y does not wait for an attack."""
        if isinstance(owners, ir.Selector) and (mention := self._last_mention_of(owners)):
            mention.whole_class = owners.but(quantifier="all", label=None)

    def _is_the_one_selected(self, phrase: Phrase) -> bool:
        """ "The unit you selected", where this rule has had you select just one such thing."""
        if phrase.quantifier != "the" or YOU_SELECTED not in phrase.filters:
            return False
        sort = (phrase.noun, phrase.plural)
        return len({m.referent for m in self.mentions if m.selected and (m.noun, m.plural) == sort}) == 1

    def _introduce(self, selector: ir.Selector, phrase: Phrase, at: Position) -> ir.Selector:
        noun, own_side = selector.noun, side_of(selector.filters)
        side, traits = own_side, traits_of(selector.filters)
        relations = [part for part in selector.filters if isinstance(part, ir.Relation)]
        for relation in relations:
            if relation.relation == "in" and own_side is None:
                place = self._last_mention_of(relation.object)
                side = place.side if place else None
        if among := next((part.object for part in relations if part.relation == "among"), None):
            if noun is None and isinstance(among, ir.Ref):
                # One "of them" is a unit if they are units, though its models have the same keywords.
                selector = selector.but(noun=among.noun)
            if at.nested and (noun == "attack" or phrase.plural):
                return selector.but(label=phrase.label)
            if whole := self._last_mention_of(among):
                side, traits = whole.side, whole.traits
            elif isinstance(among, ir.Selector):
                side, traits = side or side_of(among.filters), traits | traits_of(among.filters)
        if noun in ("move", "charge", "attack") and not phrase.plural:
            mention = self._add_happening(noun, traits, at)
        elif (
            at.tested
            and selector.quantifier in ("all", "no")
            and not (phrase.plural or phrase.label or _is_owned_weapon(phrase))
        ):
            # "If every model is in range" speaks of no one model.
            return selector
        elif is_generic(selector) and phrase.label is None and not at.tested:
            mention = self._add(selector, noun, at)
            mention.home = None
        else:
            selector = selector.but(label=self._new_label(phrase.label, (noun, own_side), at))
            mention = self._add(referent_of(selector), noun, at)
        mention.plural, mention.side, mention.traits = phrase.plural, side, traits
        mention.each = selector.quantifier == "all" and not phrase.plural
        if (selector.quantifier, noun, phrase.plural) == ("some", None, False):
            # "KILN MARSHAL and/or EMBER SEER" may be one or both.
            self.mentions.append(replace(mention, plural=True))
        match selector:
            case ir.Selector(noun="model", quantifier="all", filters=[ir.Relation(relation="in") as inside]):
                mention.whole_unit = self._last_mention_of(inside.object)
        return selector

    def _add_happening(self, noun: Sort, traits: frozenset[Trait], at: Position) -> Mention:
        """One move, charge or attack has a role for its name, and offers the rolls that are made for it."""
        if noun == "attack":
            mention = self._add(THAT_ATTACK, noun, at)
            mention.rolls = ATTACK_ROLLS
            return mention
        mention = self._add(ir.Role(role="that_move" if noun == "move" else "that_charge"), noun, at)
        sorts = {trait.state for trait in traits if isinstance(trait, ir.State)} | {noun}
        mention.rolls = tuple(
            roll for sort, rolls in _ROLLS_OF_A_MOVE.items() if sort in sorts for roll in rolls
        )
        if noun == "move":
            # A rule can let any sort of move pass through enemy models.
            mention.rolls += ("desperate_escape",)
        mention.maker = self._actor
        return mention

    def _group(self, group: syntax.Group, at: Position) -> Thing:
        before, is_choice = len(self.mentions), group.conjunction != "and"
        group = _on_one_side(group)
        if isinstance(group.members[0], syntax.Roll) and is_choice:
            with self.alternatives():
                members = tuple(self.thing(member, at) for member in group.members)
            rolls = (kind for member in members if isinstance(member, ir.Roll) for kind in member.types)
            self._add(members[0], "roll", at).rolls = tuple(dict.fromkeys(rolls))
            return group.as_a(ir.Group, members=members)
        members = tuple(dict.fromkeys(self.thing(member, at) for member in group.members))
        if is_choice and self._in_target:
            members = _each_by_itself(self._with_one_label_for_like_parts(members, before))
        if len(members) == 1:
            return members[0]
        referents = [referent_of(member) for member in members]
        own = [m for m in self.mentions[before:] if m.referent in referents]
        if len(own) < len(members):
            bound = group.as_a(ir.Group, members=members)
            if not is_choice and all(isinstance(member, ir.Ref) for member in members):
                # "Them" can mean these again.
                nouns = [member.noun for member in members if isinstance(member, ir.Ref)]
                shared = agreed(nouns)
                self._add(bound, shared, at).plural = True
            return bound
        if is_choice:
            # A choice is one thing, whichever member it turns out to be.
            self.mentions[before:] = [m for m in self.mentions[before:] if m.referent not in referents]
        noun = agreed([m.noun for m in own])
        label = self._new_label(group.label, (noun, "group"), at)
        for mention in own if at.selected else ():
            mention.pair = label
        whole = self._add(ir.Ref(label=label, noun=as_noun(noun)), noun, at)
        whole.plural = not is_choice or all(m.plural for m in own)
        whole.side = agreed([m.side for m in own])
        whole.traits = frozenset(trait for m in own for trait in m.traits)
        whole.mixed = is_choice and any(isinstance(member, ir.Group) for member in members)
        for part in self.mentions[before:-1] if whole.mixed else ():
            part.topic = False
        if is_choice and len({m.plural for m in own}) > 1:
            self.mentions.append(replace(whole, plural=True))
        return group.as_a(ir.Group, members=members, label=label)

    def _with_one_label_for_like_parts(self, members: tuple[Thing, ...], before: int) -> tuple[Thing, ...]:
        """After "a BEAST near enemy units, or a SWARM near enemy units", "those enemy units" are either's."""
        parts = [
            list(introduced_in(m.filters).values()) if isinstance(m, ir.Selector) else [] for m in members
        ]
        sorts = {(part[0].noun, side_of(part[0].filters)) if len(part) == 1 else None for part in parts}
        if len(sorts) > 1 or None in sorts:
            return members
        label, dropped = parts[-1][0].label, [referent_of(part[0]) for part in parts[:-1]]
        self.mentions[before:] = [m for m in self.mentions[before:] if m.referent not in dropped]
        pairs = zip(members, parts, strict=True)
        return tuple(replaced(member, part, part.but(label=label)) for member, (part,) in pairs)

    def _role(self, role: ir.Role, at: Position) -> Thing:
        if role.role == "this_unit" and any(mention.target for mention in self.mentions):
            self._note("this_unit_is_the_target", role.span)
            return self._anaphor(Anaphor(pointer="your", noun="unit", span=role.span), at)
        if role in (THIS_MODEL, THIS_UNIT) and (user := self._user) and user.home in self.visible:
            if role == THIS_UNIT and user.noun != "unit":
                return self._unit_of(syntax.UnitOf(model=THIS_MODEL.but(span=role.span), span=role.span), at)
            self._note("this_model_is_the_user", role.span, self._use(user).referent)
            self.mentions.append(replace(user, topic=at.topic, weak=at.nested, aside=at.aside))
            return user.referent.but(span=role.span)
        if role in (THIS_UNIT, THIS_MODEL) and self.ownerless and not self._in_a_granted_rule():
            return self._stands_for_its_owner(role, at)
        if role.role in _PARTS_OF_AN_ATTACK and (maker := self._attacker_named_before(role)):
            self._note("attacker_named_before", role.span, maker.referent)
            self.mentions.append(replace(maker, topic=at.topic, weak=at.nested, aside=at.aside, target=False))
            return maker.referent.but(span=role.span)
        if role.role == "the_option" and self.in_stratagem and not self._in_a_granted_rule():
            return role.but(role="this_ability")
        if role.role == "that_use":
            self._latest(lambda m: m.noun == "stratagem", role.role, role.span)
        if role.role in ROLE_NOUNS:
            mention = self._add(role, ROLE_NOUNS[role.role], at)
            if role.role in OWN_ROLES:
                mention.home, mention.weak, mention.side = None, True, "friendly"
            else:
                mention.home = self.used[-1] if self.used else None
        return role

    def _in_a_granted_rule(self) -> bool:
        return any(isinstance(frame.scope, ir.GrantRule | ir.DefineOptions) for frame in self.visible)

    def _stands_for_its_owner(self, role: ir.Role, at: Position) -> Thing:
        """No unit has a detachment rule, so there "this unit" is the one friendly unit spoken of."""
        noun = ROLE_NOUNS[role.role]
        spoken_of = (m for m in self._reachable() if m.noun == noun and m.side != "enemy" and m.is_labelled)
        friends = {mention.referent: mention for mention in spoken_of if not (mention.weak or mention.plural)}
        if not friends and at.tested and self.home and isinstance(self.home.written, syntax.While):
            # "While a CHARACTER is leading this unit" holds for any of yours.
            any_friend = Phrase(noun=noun, quantifier="a", filters=(FRIENDLY,), span=role.span)
            return self._phrase(any_friend, at)
        if len(friends) != 1:
            raise RefusalError("unknown_reference", f"nothing says which {noun} ‘this {noun}’ is", role.span)
        (friend,) = friends.values()
        self._note("no_unit_has_this_rule", role.span, self._use(friend).referent)
        self.mentions.append(replace(friend, topic=at.topic, weak=at.nested, aside=at.aside))
        return friend.referent.but(span=role.span)

    def _attacker_named_before(self, role: ir.Role) -> Mention | None:
        """Checks that there is an attack, and gives the attacking unit if that was named before."""
        attacks = [m for m in self._reachable() if m.noun in ("attack", "destruction")]
        own = [m for m in attacks if m.maker is not None or m.referent == THAT_ATTACK]
        if not attacks:
            raise nothing_before(role.role, role.span)
        if role.role == "the_attacking_unit":
            # An attack that a lasting ban speaks of is any attack, and so gives way to one that a unit made.
            own = [m for m in own if m.maker or not (m.home and isinstance(m.home.scope, ir.Until))] or own
        attack = (own or attacks)[-1]
        makers = [m for m in self.mentions if m.referent == attack.maker and m.noun == "unit"]
        if not makers or role.role != "the_attacking_unit":
            self._use(attack)
            return None
        # The unit is known from the first of its attacks that was spoken of.
        self._use(next(m for m in own if m.maker == attack.maker))
        return makers[0]

    def _unit_of(self, unit: syntax.UnitOf, at: Position) -> Thing:
        model = self.thing(unit.model, NESTED)
        if model == THIS_MODEL:
            mention = self._add(THIS_UNIT, "unit", at)
            mention.home, mention.side = None, "friendly"
            return THIS_UNIT.but(span=unit.span)
        source = self._last_mention_of(model)
        if source is not None and source.noun == "unit":
            return model
        mention = self._add(ir.UnitOf(model=referent_of(model)), "unit", at)
        if source is not None:
            mention.home, mention.side = source.home, source.side
            # Several models can be in as many units, so "their unit" is no one unit.
            mention.weak = mention.weak or source.plural
        return ir.UnitOf(model=model, span=unit.span)

    def _owner_of_the_roll(self, named: syntax.Ability) -> Thing | None:
        """After a roll for "your unit’s Deadly Demise ability", "that model’s" is the same one."""
        if named.owner != syntax.pointer_to("model") or any(m.noun == "model" for m in self.mentions):
            return None
        rolls = (m.referent for m in self._reachable() if m.rolls == ("deadly_demise",))
        owners = (roll.subject for roll in rolls if isinstance(roll, ir.Roll))
        return next(owners, None) if named.ability.name == "deadly demise" else None

    def _named(self, named: syntax.Named | syntax.Ability, at: Position) -> Thing:
        words = named.owner
        if isinstance(named, syntax.Named) and syntax.is_pronoun(words) and named.name in self._owners:
            # After "this model’s quarry", "its quarry" is the same one.
            words = self._owners[named.name].but(span=named.span)
            self._note("owner_named_before", named.span, words)
        if isinstance(named, syntax.Ability) and isinstance(same := self._owner_of_the_roll(named), ir.Ref):
            self._note("owner_named_before", named.span, same)
            words = same.but(span=named.span)
        # In "it used its ability", the ability is the user's own; a model shares its unit's.
        by_a_model = isinstance(self._actor, ir.Ref) and self._actor.noun == "model"
        with self._done_by(self._actor if by_a_model else None):
            owner = self.optional_thing(words, NESTED)
        if isinstance(named, syntax.Ability):
            ability = named.as_a(ir.Ability, owner=owner)
            mention = self._add(ability, "ability", at)
            mention.home = None
            mention.rolls = ("deadly_demise",) if named.ability.name == "deadly demise" else ()
            return ability
        bound = named.as_a(ir.Named, owner=owner)
        if bound.noun is None and any(m.referent == bound.but(noun="target") for m in self.mentions):
            bound = bound.but(noun="target")
        if isinstance(owner, ir.Role) and owner in (THIS_MODEL, THIS_UNIT):
            self._owners[bound.name] = owner
        if sort := sort_of_name(bound) or ("instance" if at.selected else None):
            mention = self._add(bound, sort, at)
            mention.home = None
            if sort == "ability":
                mention.traits = frozenset({ir.Called(name=bound.name)})
        return bound

    def roll(self, roll: syntax.Roll, at: Position = PLAIN) -> ir.Roll:
        """A roll with no subject is one that an enclosing scope or an earlier step offers."""
        subject = self.optional_thing(roll.subject, at.inner)
        bound = roll.as_a(ir.Roll, subject=subject)
        if (
            not (roll.types or roll.a_test)
            and self._activated
            and not any(m.rolls for m in self._reachable())
        ):
            # "When its Mending activates, +1 to the roll" means the dice that this other rule rolls.
            bound = bound.but(types=("dice",), name=self._activated)
        elif not roll.types:
            bound = bound.but(types=self._last_roll(roll))
            if self._in_event and roll.a_test and self._called_for and self._called_for.rolls == bound.types:
                # A trigger on "that test" does not wait for others of its type.
                bound = bound.but(own=True)
            if bound.types == ("dice",):
                bound = bound.but(name=self._name_of_the_dice())
        elif subject is None:
            if roll.types != ("any",) and not (roll.name and roll.name == self._activated):
                source = self._latest(lambda m: _offers(m, roll), f"the {roll.types[0]} roll", roll.span)
                self.mentions.append(replace(source, noun="roll", rolls=roll.types, topic=False, maker=None))
        elif made := [
            m
            for m in self._reachable()
            if m.noun == "roll" and m.maker == referent_of(subject) and _offers(m, roll)
        ]:
            self._use(made[-1])
            return bound.but(subject=None)
        if subject is not None:
            mention = self._add(bound, "roll", at._replace(topic=False))
            mention.rolls, mention.weak = bound.types, True
        return bound

    def _name_of_the_dice(self) -> str | None:
        """Dice that another rule rolls are known by its name for them."""
        last = next(m.referent for m in reversed(self._reachable()) if m.rolls == ("dice",))
        return last.name if isinstance(last, ir.Roll) else None

    def _last_roll(self, roll: syntax.Roll) -> tuple[RollName, ...]:
        known = [m for m in self._reachable() if m.noun == "roll" and m.rolls != ("any",)]
        known = [m for m in known if not roll.a_test or TESTS.issuperset(m.rolls)]
        if not known:
            raise nothing_before("that roll", roll.span)
        last = self._use(([m for m in known if not m.weak] or known)[-1])
        self._note("last_roll", roll.span, ir.Roll(types=last.rolls))
        a_step = last.home and not isinstance(last.home.written, syntax.When)
        named = isinstance(last.referent, ir.Roll) and last.referent.name and not a_step
        return last.rolls if len(last.rolls) == 1 and not named else ("triggering",)


def _is_a_class(things: syntax.Thing) -> bool:
    return isinstance(things, Phrase) and things.plural and things.quantifier == "all"


def _is_owned_weapon(phrase: Phrase) -> bool:
    return phrase.noun == "weapon" and phrase.owned


def _offers(mention: Mention, roll: syntax.Roll) -> bool:
    a_save = "save" in roll.types and not {"armour_save", "invulnerable_save"}.isdisjoint(mention.rolls)
    return a_save or not set(roll.types).isdisjoint(mention.rolls)


def _quantifier(phrase: Phrase, at: Position) -> Quantifier:
    if phrase.bare and at.tested and not at.topic and not phrase.count:
        return "some"
    # "The abilities listed there" are all of them, not the only one.
    return "all" if phrase.quantifier == "the" and phrase.plural and phrase.noun else phrase.quantifier


def _each_by_itself(choices: tuple[Thing, ...]) -> tuple[Thing, ...]:
    """In "one BEAST unit, or one SWARM near such a unit", the second needs no first to be chosen."""
    first, *others = choices
    if not isinstance(first, ir.Selector) or first.count != 1:
        return choices
    any_such = first.but(quantifier="a", count=None, label=None)
    return first, *(replaced(other, referent_of(first), any_such) for other in others)


def _on_one_side(group: syntax.Group) -> syntax.Group:
    """In "friendly BEAST units and SWARM units", both are friendly."""
    first = group.members[0]
    if not (isinstance(first, Phrase) and first.bare and first.filters[:1] in ((FRIENDLY,), (ENEMY,))):
        return group
    members = (
        other.but(filters=(first.filters[0], *other.filters))
        if isinstance(other, Phrase)
        and other.bare
        and other.noun == first.noun
        and not side_of(other.filters)
        else other
        for other in group.members
    )
    return group.but(members=tuple(members))
