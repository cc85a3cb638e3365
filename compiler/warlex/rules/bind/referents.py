"""Labels the things that can be pointed to, and replaces the words that point back with them."""

from dataclasses import replace
from typing import Any

from warlex.lower.syntax import Anaphor, Gap, Phrase
from warlex.model.ir import (
    Ability,
    Called,
    Group,
    Named,
    Ref,
    Relation,
    Role,
    Roll,
    Selector,
    State,
    UnitOf,
)
from warlex.model.ir.base import map_children
from warlex.model.refusal import RefusalError
from warlex.rules.bind.discourse import ATTACK_ROLLS, ROLE_NOUNS, Discourse, Position, agreed, referent_of
from warlex.rules.bind.mentions import DESTROYED, Mention, antecedent, side_of, traits_of

_ATTACK_ROLES = {"the_target", "the_attacking_model", "the_attacking_unit", "the_attacking_weapon"}
_NOUN_ROLES: dict[Any, Any] = {"move": "that_move", "charge": "that_charge"}
_OWNING = ("in", "belonging_to")


class Referents(Discourse):
    """Binds noun phrases."""

    def _bind_gap(self, gap: Gap, at: Position) -> Any:
        if self._gap is not None:
            return self._use(self._gap).referent
        if self.subject is None:
            raise RefusalError("unknown_reference", "a verb has no subject")
        bound = self.bind(self.subject, Position(topic=True))
        every = getattr(self.subject, "plural", False) and getattr(bound, "quantifier", None) == "all"
        again = bound.but(label=None) if every or _is_generic(bound) else referent_of(bound)
        if isinstance(bound, Group) and all(
            _is_generic(m) or m.kind not in ("selector", "group") for m in bound.members
        ):
            again = bound.but(label=None)
        home = self.mentions[-1].home if isinstance(again, Ref | Role) and self.mentions else None
        self._gap = Mention(again, None, home=home)
        if self._list_subject and self._list_subject[0] is self.subject:
            self._list_subject[1] = self._gap
        return bound

    def _bind_phrase(self, phrase: Phrase, at: Position) -> Any:
        if phrase.points_back:
            pointing = Anaphor(pointer="that", noun=phrase.noun, plural=phrase.plural, filters=phrase.filters)
            return self.bind(pointing.but(span=phrase.span), at)
        inner = Position(nested=True, tested=True)
        owner: Any = next(
            (f for f in phrase.filters if isinstance(f, Relation) and f.relation in _OWNING), None
        )
        # The unit in "models in that unit" is as much the topic as they are.
        whole = (
            at._replace(selected=False)
            if owner and (phrase.plural or phrase.quantifier == "all") and not at.nested
            else inner
        )
        outer, self._actor = self._actor, None
        filters: tuple[Any, ...] = ()
        for part in phrase.filters:
            if part is owner:
                part = part.but(object=self.bind(part.object, whole._replace(tested=True)))
                self._actor = referent_of(part.object) if phrase.noun in ("attack", "model") else None
                filters += (part,)
            else:
                filters += (self.bind(part, inner),)
        self._actor = outer
        selector = Selector(
            noun=phrase.noun,
            quantifier=_quantifier(phrase, at),
            count=self.bind(phrase.count, inner),
            filters=filters,
            span=phrase.span,
        )
        return self._introduce(selector, phrase, at)

    def _introduce(self, selector: Selector, phrase: Phrase, at: Position) -> Selector:
        noun, side = selector.noun, side_of(selector.filters)
        facts: dict[str, Any] = {"plural": phrase.plural, "side": side, "traits": traits_of(selector)}
        for part in selector.filters:
            if isinstance(part, Relation) and part.relation == "in" and side is None:
                facts["side"] = self._side_of(part.object)
        among: Any = next(
            (f.object for f in selector.filters if isinstance(f, Relation) and f.relation == "among"), None
        )
        if among is not None:
            if noun == "attack" and at.nested:
                return selector.but(label=phrase.label)
            whole = next((m for m in reversed(self.mentions) if m.referent == referent_of(among)), None)
            facts |= {"side": whole.side, "traits": whole.traits} if whole else {}
        if noun in _NOUN_ROLES and not phrase.plural:
            kinds = {trait.state for trait in facts["traits"] if isinstance(trait, State)}
            rolls: tuple[str, ...] = ("charge",) if noun == "charge" else tuple(kinds & {"advance", "charge"})
            rolls += ("desperate_escape", "hazard") if "fall_back" in kinds else ()
            self._add(Role(role=_NOUN_ROLES[noun]), noun, at, rolls=tuple(sorted(rolls)), **facts)
            return selector
        if noun == "attack" and not phrase.plural:
            self._add(Role(role="that_attack"), noun, at, rolls=ATTACK_ROLLS, **facts)
            return selector
        if at.tested and selector.quantifier in ("all", "no") and not phrase.plural and not phrase.label:
            # "If every model is in range" speaks of no one model.
            return selector
        if _is_generic(selector) and phrase.label is None and not at.tested:
            self._add(selector, noun, at, **facts | {"home": None})
            return selector
        label = self._new_label(phrase.label, (noun, side), at)
        self._add(Ref(label=label, noun=noun), noun, at, **facts)
        return selector.but(label=label)

    def _side_of(self, thing: Any) -> str | None:
        return next((m.side for m in reversed(self.mentions) if m.referent == referent_of(thing)), None)

    def _bind_group(self, group: Group, at: Position) -> Any:
        before = len(self.mentions)
        if isinstance(group.members[0], Roll) and group.conjunction != "and":
            with self.alternatives():
                members = tuple(self.bind(member, at) for member in group.members)
            rolls = tuple(kind for member in members for kind in getattr(member, "types", ()))
            self._add(members[0], "roll", at, rolls=tuple(dict.fromkeys(rolls)))
            return group.but(members=members)
        members = tuple(dict.fromkeys(self.bind(member, at) for member in group.members))
        if len(members) == 1:
            return members[0]
        referents = [referent_of(member) for member in members]
        own = [m for m in self.mentions[before:] if m.referent in referents]
        if len(own) < len(members):
            return group.but(members=members)
        if group.conjunction != "and":
            # A choice is one thing, whichever member it turns out to be.
            self.mentions[before:] = [m for m in self.mentions[before:] if m.referent not in referents]
        noun: Any = agreed([m.noun for m in own])
        label = self._new_label(group.label, (noun, "group"), at)
        for mention in own if at.selected else ():
            mention.pair = label
        self._add(
            Ref(label=label, noun=noun),
            noun,
            at,
            plural=group.conjunction == "and" or all(m.plural for m in own),
            side=agreed([m.side for m in own]),
            traits=frozenset().union(*(m.traits for m in own)),
        )
        if group.conjunction != "and" and len({m.plural for m in own}) > 1:
            self.mentions.append(replace(self.mentions[-1], plural=True))
        return group.but(members=members, label=label)

    def _bind_anaphor(self, anaphor: Anaphor, at: Position) -> Any:
        reachable = self._reachable()
        topics = [m for m in reachable if m.topic and m.referent != self._actor]
        plain_it = anaphor.pointer == "it" and anaphor.noun is None
        if plain_it and at.aside and not anaphor.plural and topics and topics[-1].noun == "objective_marker":
            anaphor = anaphor.but(noun="objective_marker")
        found = antecedent(anaphor, reachable, self._actor)
        if found is None:
            return self._without_antecedent(anaphor, reachable, at)
        if self.owned and anaphor == Anaphor(pointer="your", noun="unit") and isinstance(found.referent, Ref):
            raise RefusalError(
                "ambiguous_reference", "ambiguous: ‘your unit’ may be this unit or the one spoken of"
            )
        if at.topic and anaphor.plural and not anaphor.filters:
            _check_plural_subject(anaphor, found, topics)
        self._use(found)
        # After "an enemy unit targets your unit", "that unit" is the one that has no name of its own.
        passive = anaphor.pointer == "your" and not at.topic and getattr(self._actor, "noun", None) == "unit"
        if not at.nested and not passive and (not at.aside or anaphor.plural):
            side = found.side or side_of(anaphor.filters)
            weak = found.weak and anaphor.pointer == "it"
            selected = at.selected or found.selected
            again = replace(found, topic=at.topic, weak=weak, aside=at.aside, side=side, selected=selected)
            self.mentions.append(replace(again, pair=None, tested=at.tested))
        return found.referent.but(span=anaphor.span)

    def _without_antecedent(self, anaphor: Anaphor, reachable: list[Mention], at: Position) -> Any:
        if anaphor.pointer == "your":
            targets = [m for m in reachable if m.target and m.side != "enemy"]
            if anaphor.noun == "unit" and not anaphor.plural and [m.noun for m in targets] == ["model"]:
                return self.bind(UnitOf(model=targets[0].referent, span=anaphor.span), at)
            owner = any(m.is_this for m in reachable)
            if self.owned and owner and anaphor == Anaphor(pointer="your", noun="unit"):
                # An ability has no target, so after "this unit", "your unit" is the same one.
                return self.bind(Role(role="this_unit", span=anaphor.span), at)
            described = any(isinstance(part, State) for part in anaphor.filters)
            if anaphor.plural and (not targets or described or anaphor.noun not in ("unit", "model", None)):
                filters: tuple[Any, ...] = (State(state="friendly"), *anaphor.filters)
                every = Phrase(noun=anaphor.noun, quantifier="all", filters=filters, plural=True, bare=True)
                return self.bind(every.but(span=anaphor.span), at)
            if any(isinstance(part, Called) for part in anaphor.filters):
                filters = (*anaphor.filters, Relation(relation="belonging_to", object=Role(role="your_army")))
                return self.bind(
                    Phrase(
                        noun=anaphor.noun, quantifier="the", filters=filters, owned=True, span=anaphor.span
                    ),
                    at,
                )
        if anaphor.noun is None and anaphor.plural and not anaphor.filters and anaphor.pointer != "your":
            topic = next((m for m in reversed(reachable) if m.topic), None)
            if topic is not None and topic.plural and topic.noun not in ("unit", "model", None):
                return self.bind(anaphor.but(noun=topic.noun), at)
            # The sources say "they" of one model.
            return self.bind(anaphor.but(pointer="it", plural=False), at)
        if anaphor.pointer == "it" and anaphor.noun in ("unit", "model"):
            return self.bind(anaphor.but(noun=None), at)
        if anaphor.noun == "objective_marker" and any(isinstance(part, Called) for part in anaphor.filters):
            return self._without_antecedent(anaphor.but(pointer="your"), reachable, at)
        if anaphor.plural and anaphor.noun == "unit" and (several := _several(anaphor, reachable)):
            return self.bind(several, at)
        if anaphor.plural and anaphor.filters and at.nested:
            # After "if an enemy unit is near", "one of those enemy units" is any that passed the test.
            one = antecedent(anaphor.but(plural=False), [m for m in reachable if m.tested and m.topic], None)
            if one is not None and isinstance(one.referent, Ref):
                return self._use(one).referent.but(span=anaphor.span)
        attacking = any(mention.referent == Role(role="that_attack") for mention in reachable)
        if anaphor.noun == "weapon" and not anaphor.plural and not anaphor.filters and attacking:
            return self.bind(Role(role="the_attacking_weapon", span=anaphor.span), at)
        words = "it" if anaphor.pointer == "it" else f"{anaphor.pointer} {anaphor.noun or 'one'}"
        raise RefusalError("unknown_reference", f"‘{words.replace('_', ' ')}’ refers to nothing before it")

    def _bind_ref(self, ref: Ref, at: Position) -> Ref:
        known = next((m for m in reversed(self.mentions) if m.referent == ref), None)
        if known and at.topic:
            self.mentions.append(replace(known, topic=True))
        return ref

    def _bind_role(self, role: Role, at: Position) -> Any:
        if role.role == "this_unit" and any(mention.target for mention in self.mentions):
            return self.bind(Anaphor(pointer="your", noun="unit", span=role.span), at)
        if role.role in _ATTACK_ROLES and (maker := self._attack_for(role)):
            self.mentions.append(replace(maker, topic=at.topic, weak=at.nested, aside=at.aside, target=False))
            return maker.referent.but(span=role.span)
        if role.role == "that_use":
            self._latest(lambda m: m.noun == "stratagem", role.role)
        if role.role in ROLE_NOUNS:
            own = role.role.startswith(("this", "your"))
            home = None if own or not self.used else self.used[-1]
            weak = at.nested or own
            self._add(role, ROLE_NOUNS[role.role], at, home=home, weak=weak, side="friendly" if own else None)
        return role

    def _attack_for(self, role: Role) -> Mention | None:
        """Checks that there is an attack, and gives the attacking unit if that was named before."""
        attacks = [m for m in self._reachable() if m.noun in ("attack", "destruction")]
        own = [m for m in attacks if m.maker is not None or m.referent == Role(role="that_attack")]
        if not attacks:
            raise RefusalError(
                "unknown_reference", f"‘{role.role.replace('_', ' ')}’ refers to nothing before it"
            )
        attack = self._use((own or attacks)[-1])
        makers = [m for m in self.mentions if m.referent == attack.maker and m.noun == "unit"]
        return makers[0] if makers and role.role == "the_attacking_unit" else None

    def _bind_unit_of(self, unit: UnitOf, at: Position) -> Any:
        model = self.bind(unit.model, Position(nested=True))
        if model == Role(role="this_model"):
            self._add(Role(role="this_unit"), "unit", at, home=None, side="friendly")
            return Role(role="this_unit", span=unit.span)
        source = next((m for m in reversed(self.mentions) if m.referent == referent_of(model)), None)
        if source is not None and source.noun == "unit":
            return model
        facts = {"home": source.home, "side": source.side} if source else {}
        self._add(UnitOf(model=referent_of(model)), "unit", at, **facts)
        return unit.but(model=model)

    def _bind_named(self, named: Named | Ability, at: Position) -> Any:
        # In "it used its ability", the ability is the user's own; a model shares its unit's.
        if (
            isinstance(named, Named)
            and getattr(named.owner, "pointer", None) == "it"
            and named.name in self._owners
        ):
            # After "this model’s quarry", "its quarry" is the same one.
            named = named.but(owner=self._owners[named.name].but(span=named.span))
        outer = self._actor
        self._actor = outer if isinstance(outer, Ref) and outer.noun == "model" else None
        bound = map_children(named, lambda child: self.bind(child, Position(nested=True)))
        self._actor = outer
        if isinstance(bound, Named) and isinstance(bound.owner, Role) and bound.owner.role.startswith("this"):
            self._owners[bound.name] = bound.owner
        noun = getattr(named, "noun", "ability")
        noun = "instance" if noun is None and at.selected else noun
        if noun is not None:
            offered = (
                ("deadly_demise",)
                if getattr(getattr(named, "ability", None), "name", "") == "deadly demise"
                else ()
            )
            self._add(bound, "unit" if noun == "target" else noun, at, home=None, rolls=offered)
        return bound

    _bind_ability = _bind_named


def _quantifier(phrase: Phrase, at: Position) -> Any:
    if phrase.bare and at.tested and not at.topic and not phrase.count:
        return "some"
    # "The abilities listed there" are all of them, not the only one.
    return "all" if phrase.quantifier == "the" and phrase.plural and phrase.noun else phrase.quantifier


def _check_plural_subject(anaphor: Anaphor, found: Mention, topics: list[Mention]) -> None:
    """The sources say "they" and "those models" of one unit, so a plural far back is in doubt."""
    unit_since = topics and not topics[-1].plural and topics[-1].noun == "unit"
    passing = anaphor.pointer == "it" and not found.topic
    if unit_since and (passing or DESTROYED in found.traits):
        raise RefusalError("ambiguous_reference", "ambiguous: the plural may mean the unit just spoken of")


def _is_generic(thing: Any) -> bool:
    """A reference to "ranged weapons equipped by this model" can simply say that again."""
    return isinstance(thing, Selector) and thing.quantifier == "all" and thing.noun in ("weapon", "attack")


def _several(anaphor: Anaphor, reachable: list[Mention]) -> Group | None:
    """ "Those units" can be a stratagem's targets, though each was named by itself."""
    named = [
        m for m in reachable if m.home is None and not m.weak and m.side == "friendly" and m.noun == "unit"
    ]
    members = tuple(dict.fromkeys(m.referent for m in named if isinstance(m.referent, Ref)))
    plain = all(part == State(state="friendly") for part in anaphor.filters)
    return (
        Group(conjunction="and", members=members, span=anaphor.span) if plain and len(members) > 1 else None
    )
