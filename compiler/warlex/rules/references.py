"""Replaces the words that point back with what they point to, and labels whatever can be pointed to."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from warlex.lower.syntax import Anaphor, Gap, Phrase
from warlex.model.ir import (
    Ability,
    Action,
    Called,
    Event,
    Grant,
    Group,
    Holds,
    MortalWounds,
    Named,
    Node,
    OnAttack,
    Ref,
    Relation,
    Role,
    Roll,
    RollDice,
    Select,
    Selector,
    State,
    Trigger,
    UnitOf,
)
from warlex.model.ir.base import map_children
from warlex.model.ir.descriptions import members_of
from warlex.rules.frames import Frame
from warlex.rules.mentions import Mention, UnboundError, antecedent, side_of, traits_of

_ATTACK_ROLLS = ("hit", "wound", "damage", "save", "armour_save", "invulnerable_save", "attacks", "hazard")
_ATTACKING = {"shoot", "fight", "attack", "select_targets", "fire_overwatch"}
# After these a bare plural means "any", as in "cannot target CHARACTER units".
_OF_ANY = {
    "make",
    "target",
    "score",
    "suffer",
    "inflict",
    "destroy",
    "include",
    "select",
    "issue",
    "use",
    "embark",
}
_TESTS = {"battle_shock", "leadership", "desperate_escape", "hazard", "psychic"}
_ATTACK_ROLES = {"the_target", "the_attacking_model", "the_attacking_unit", "the_attacking_weapon"}
_ROLE_NOUNS = {
    **dict.fromkeys(("this_model", "your_warlord", "the_attacking_model", "the_wounded_model"), "model"),
    **dict.fromkeys(("this_unit", "the_attacking_unit", "the_target"), "unit"),
    "this_ability": "ability",
    "your_army": "army",
    "this_weapon": "weapon",
}
_NOUN_ROLES: dict[Any, Any] = {"move": "that_move", "charge": "that_charge"}
# Labels that the renderer writes stay clear of the ones made here.
_FIRST_LABEL = 1000


class Position(NamedTuple):
    """Where in its clause a thing stands."""

    topic: bool = False
    nested: bool = False
    # Inside a condition, where a bare plural means "any".
    tested: bool = False
    selected: bool = False
    # It only places or qualifies something else: "within 3\" of a TRANSPORT".
    aside: bool = False


class References:
    """Binds one rule's nodes, in the order in which they are written."""

    def __init__(self) -> None:
        self.mentions: list[Mention] = []
        # The scopes now open, and those of them that the clause being bound depends on.
        self.visible: list[Frame] = []
        self.used: list[Frame] = []
        self.home: Frame | None = None
        self.subject: Any = None
        self._label = _FIRST_LABEL
        self._shared: dict[tuple[Any, ...], int] | None = None
        self._actor: Any = None
        self._acted = False
        self._in_event = False
        self._gap: Mention | None = None
        self._list_subject: list[Any] | None = None

    def bind(self, node: Any, at: Position = Position()) -> Any:  # noqa: B008
        if not isinstance(node, Node):
            return node
        handler = getattr(self, f"_bind_{node.kind}", None)
        return handler(node, at) if handler else self._parts(node, at)

    def bind_subject(self, subject: Any) -> None:
        """Makes `subject` the one that gaps stand for. It is bound where the first gap is."""
        self.subject, self._gap = subject, None

    def shared_subject(self) -> list[Any]:
        """The subject of a list, for `share_subject` to hand to each of its items."""
        return [self.subject, self._gap]

    def share_subject(self, shared: list[Any] | None) -> None:
        self.subject, self._gap = shared or (None, None)
        self._list_subject = shared

    def checkpoint(self) -> tuple[Any, ...]:
        return list(self.mentions), self.subject, self._gap

    def rewind(self, checkpoint: tuple[Any, ...]) -> None:
        mentions, self.subject, self._gap = checkpoint
        self.mentions, self.used, self._actor = list(mentions), [], None

    def restate(self, count: int) -> None:
        """After "it can fight once the attacker has fought", "it" is still the one that can fight."""
        topics = [mention for mention in self.mentions[:count] if mention.topic]
        self.mentions += [replace(topic, weak=True) for topic in topics[-1:]]

    def settle(self, here: Frame, home: Frame) -> None:
        """Moves what a clause spoke of to the scope where that clause ended up."""
        for mention in (*self.mentions, self._gap):
            if mention is not None and mention.home is here:
                mention.home = home

    @contextmanager
    def alternatives(self, several: bool = True) -> Iterator[None]:
        """In "a unit is set up or a unit ends a move", "that unit" is either, so both get one label."""
        outer, self._shared = self._shared, {} if self._shared is None and several else self._shared
        yield
        self._shared = outer

    def bind_target(self, thing: Any) -> Any:
        before = len(self.mentions)
        bound = self.bind(thing, Position(topic=True))
        for mention in self.mentions[before:]:
            mention.target = mention.topic
        return bound

    def _parts(self, node: Any, at: Position) -> Any:
        subject = getattr(node, "subject", None)
        inner = at._replace(topic=False, selected=False)
        if not isinstance(subject, Node):
            return map_children(node, lambda child: self.bind(child, inner))
        bound = self.bind(
            subject, inner._replace(topic=not at.nested, tested=isinstance(node, Holds), aside=False)
        )
        outer, self._actor = self._actor, _referent_of(bound)
        inner = inner._replace(tested=at.tested or isinstance(node, Holds | Grant))
        result = map_children(node, lambda child: bound if child is subject else self.bind(child, inner))
        self._actor = outer
        return result

    def _add(self, referent: Any, noun: str | None, at: Position, **facts: Any) -> None:
        facts = {"home": self.home, "weak": at.nested, "aside": at.aside, "selected": at.selected} | facts
        self.mentions.append(Mention(referent, noun, topic=at.topic, **facts))

    def _reachable(self) -> list[Mention]:
        return [m for m in self.mentions if m.home is None or m.selected or m.home in self.visible]

    def _use(self, mention: Mention) -> Mention:
        if mention.home is not None:
            self.used.append(mention.home)
        return mention

    def _new_label(self, written: int | None, key: tuple[Any, ...], at: Position) -> int:
        self._label += 1
        label = written or self._label
        return label if self._shared is None or at.nested or written else self._shared.setdefault(key, label)

    def _bind_within(self, node: Any, at: Position) -> Any:
        return self._parts(node, at._replace(aside=True, tested=True))

    def _bind_involving(self, node: Any, at: Position) -> Any:
        central = node.preposition in ("against", "to", "by", "for")
        return self._parts(node, at._replace(aside=not central, tested=True))

    def _bind_proviso(self, node: Any, at: Position) -> Any:
        before = len(self.mentions)
        bound = self._parts(node, at)
        self.mentions[before:] = [
            replace(mention, weak=True, topic=False) for mention in self.mentions[before:]
        ]
        return bound

    def _bind_is(self, node: Any, at: Position) -> Any:
        """In "if that unit is a TRANSPORT", the TRANSPORT is no new thing: it is more about that unit."""
        before = len(self.mentions)
        bound = self._parts(node, at)
        if isinstance(bound.thing, Selector):
            known = [m for m in self.mentions[:before] if m.referent == self._actor and not at.nested]
            self.mentions[before:] = [
                replace(m, traits=m.traits | traits_of(bound.thing)) for m in known[-1:]
            ]
        return bound

    def _bind_not(self, node: Any, at: Position) -> Any:
        """What is said not to be there cannot be referred to."""
        before = len(self.mentions)
        bound = self._parts(node, at)
        known = {mention.referent for mention in self.mentions[:before]}
        fresh = [m for m in self.mentions[before:] if isinstance(m.referent, Ref) and m.referent not in known]
        self.mentions = [m for m in self.mentions if m.topic or not any(m is gone for gone in fresh)]
        return bound

    def _bind_gap(self, gap: Gap, at: Position) -> Any:
        if self._gap is not None:
            return self._use(self._gap).referent
        if self.subject is None:
            raise UnboundError("a verb has no subject")
        bound = self.bind(self.subject, Position(topic=True))
        every = getattr(self.subject, "plural", False) and getattr(bound, "quantifier", None) == "all"
        again = bound.but(label=None) if every or _is_generic(bound) else _referent_of(bound)
        if isinstance(bound, Group) and not any(m.kind in ("selector", "group") for m in bound.members):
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
                self._actor = _referent_of(part.object) if phrase.noun == "attack" else None
                filters += (part,)
            else:
                filters += (self.bind(part, inner),)
        self._actor = outer
        selector = Selector(
            noun=phrase.noun,
            quantifier="some"
            if phrase.bare and at.tested and not at.topic and not phrase.count
            else phrase.quantifier,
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
            whole = next((m for m in reversed(self.mentions) if m.referent == among), None)
            facts |= {"side": whole.side, "traits": whole.traits} if whole else {}
        if noun in _NOUN_ROLES and not phrase.plural:
            kinds = {trait.state for trait in facts["traits"] if isinstance(trait, State)}
            rolls: tuple[str, ...] = ("charge",) if noun == "charge" else tuple(kinds & {"advance", "charge"})
            rolls += ("desperate_escape", "hazard") if "fall_back" in kinds else ()
            self._add(Role(role=_NOUN_ROLES[noun]), noun, at, rolls=tuple(sorted(rolls)), **facts)
            return selector
        if noun == "attack" and not phrase.plural:
            self._add(Role(role="that_attack"), noun, at, rolls=_ATTACK_ROLLS, **facts)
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
        return next((m.side for m in reversed(self.mentions) if m.referent == _referent_of(thing)), None)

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
        referents = [_referent_of(member) for member in members]
        own = [m for m in self.mentions[before:] if m.referent in referents]
        if len(own) < len(members):
            return group.but(members=members)
        if group.conjunction != "and":
            # A choice is one thing, whichever member it turns out to be.
            self.mentions[before:] = [m for m in self.mentions[before:] if m.referent not in referents]
        noun: Any = _agreed([m.noun for m in own])
        label = self._new_label(group.label, (noun, "group"), at)
        self._add(
            Ref(label=label, noun=noun),
            noun,
            at,
            plural=group.conjunction == "and" or all(m.plural for m in own),
            side=_agreed([m.side for m in own]),
            traits=frozenset().union(*(m.traits for m in own)),
        )
        if group.conjunction != "and" and len({m.plural for m in own}) > 1:
            self.mentions.append(replace(self.mentions[-1], plural=True))
        return group.but(members=members, label=label)

    def _bind_anaphor(self, anaphor: Anaphor, at: Position) -> Any:
        reachable = self._reachable()
        found = antecedent(anaphor, reachable, self._actor)
        if found is None:
            return self._without_antecedent(anaphor, reachable, at)
        self._use(found)
        if not at.nested and not at.aside:
            side = found.side or side_of(anaphor.filters)
            weak = found.weak and anaphor.pointer == "it"
            selected = at.selected or found.selected
            again = replace(found, topic=at.topic, weak=weak, aside=at.aside, side=side, selected=selected)
            self.mentions.append(again)
        return found.referent.but(span=anaphor.span)

    def _without_antecedent(self, anaphor: Anaphor, reachable: list[Mention], at: Position) -> Any:
        if anaphor.pointer == "your":
            targets = [m for m in reachable if m.target and m.side != "enemy"]
            if anaphor.noun == "unit" and not anaphor.plural and [m.noun for m in targets] == ["model"]:
                return self.bind(UnitOf(model=targets[0].referent, span=anaphor.span), at)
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
            # The sources say "they" of one model.
            return self.bind(anaphor.but(pointer="it", plural=False), at)
        if anaphor.pointer == "it" and anaphor.noun in ("unit", "model"):
            return self.bind(anaphor.but(noun=None), at)
        if anaphor.noun == "objective_marker" and any(isinstance(part, Called) for part in anaphor.filters):
            return self._without_antecedent(anaphor.but(pointer="your"), reachable, at)
        if anaphor.plural and anaphor.noun == "unit" and (several := _several(anaphor, reachable)):
            return self.bind(several, at)
        attacking = any(mention.referent == Role(role="that_attack") for mention in reachable)
        if anaphor.noun == "weapon" and not anaphor.plural and not anaphor.filters and attacking:
            return self.bind(Role(role="the_attacking_weapon", span=anaphor.span), at)
        words = "it" if anaphor.pointer == "it" else f"{anaphor.pointer} {anaphor.noun or 'one'}"
        raise UnboundError(f"‘{words.replace('_', ' ')}’ refers to nothing before it")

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
        if role.role in _ROLE_NOUNS:
            own = role.role.startswith(("this", "your"))
            home = None if own or not self.used else self.used[-1]
            weak = at.nested or own
            self._add(
                role, _ROLE_NOUNS[role.role], at, home=home, weak=weak, side="friendly" if own else None
            )
        return role

    def _attack_for(self, role: Role) -> Mention | None:
        """Checks that there is an attack, and gives the attacking unit if that was named before."""
        attacks = [m for m in self._reachable() if m.noun in ("attack", "destruction")]
        own = [m for m in attacks if m.maker is not None or m.referent == Role(role="that_attack")]
        if not attacks:
            raise UnboundError(f"‘{role.role.replace('_', ' ')}’ refers to nothing before it")
        attack = self._use((own or attacks)[-1])
        makers = [m for m in self.mentions if m.referent == attack.maker and m.noun == "unit"]
        return makers[0] if makers and role.role == "the_attacking_unit" else None

    def _latest(self, fits: Any, words: str) -> Mention:
        found = next((m for m in reversed(self._reachable()) if fits(m)), None)
        if found is None:
            raise UnboundError(f"‘{words.replace('_', ' ')}’ refers to nothing before it")
        return self._use(found)

    def _bind_unit_of(self, unit: UnitOf, at: Position) -> Any:
        model = self.bind(unit.model, Position(nested=True))
        if model == Role(role="this_model"):
            self._add(Role(role="this_unit"), "unit", at, home=None, side="friendly")
            return Role(role="this_unit", span=unit.span)
        source = next((m for m in reversed(self.mentions) if m.referent == _referent_of(model)), None)
        if source is not None and source.noun == "unit":
            return model
        facts = {"home": source.home, "side": source.side} if source else {}
        self._add(UnitOf(model=_referent_of(model)), "unit", at, **facts)
        return unit.but(model=model)

    def _bind_named(self, named: Named | Ability, at: Position) -> Any:
        bound = map_children(named, lambda child: self.bind(child, Position(nested=True)))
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

    def _bind_roll(self, roll: Roll, at: Position) -> Roll:
        subject = self.bind(roll.subject, at._replace(topic=False, selected=False))
        maker = _referent_of(subject)
        if subject is None or roll.types in ((), ("test",)):
            roll = self._current(roll)
        elif made := [
            m for m in self._reachable() if m.noun == "roll" and m.maker == maker and _offers(m, roll)
        ]:
            self._use(made[-1])
            subject = None
        if subject is not None:
            self._add(roll, "roll", at._replace(topic=False), rolls=roll.types, weak=True)
        return roll.but(subject=subject)

    def _current(self, roll: Roll) -> Roll:
        if roll.types in ((), ("test",)):
            wanted = _TESTS if roll.types else None
            known = [m for m in self._reachable() if m.noun == "roll" and m.rolls != ("any",)]
            known = [m for m in known if wanted is None or set(m.rolls) <= wanted]
            made = [m for m in known if not m.weak] or known
            types = self._latest(lambda m: bool(made) and m is made[-1], "that roll").rolls
            return roll.but(types=types if len(types) == 1 else ("triggering",))
        if roll.types != ("any",):
            source = self._latest(lambda m: _offers(m, roll), f"the {roll.types[0]} roll")
            self.mentions.append(replace(source, noun="roll", rolls=roll.types, topic=False, maker=None))
        return roll

    def _bind_action(self, action: Action, at: Position) -> Action:
        actor, made = self._actor, action.object
        if action.verb == "do_so" and not self._acted:
            raise UnboundError("‘do so’ follows no action")
        if action.verb == "count" and made == Role(role="the_target"):
            # The models in a target are counted only in the course of an attack.
            self._add(Role(role="that_attack"), "attack", Position())
        if action.verb in ("make", "pass", "fail") and _are_new_rolls(made):
            bound: Action = self._parts(action.but(object=None), at).but(
                object=self._new_rolls(made, actor, at)
            )
        else:
            measured = at.nested or action.verb == "take_up_the_space_of"
            bound = self._parts(
                action, at._replace(tested=at.tested or action.verb in _OF_ANY, nested=measured)
            )
        if actor == Role(role="you") and not at.nested and not self._in_event:
            # What an order handles is what "it" means next.
            handled = [
                m
                for m in self.mentions
                if m.referent == _referent_of(bound.object) and m.noun in ("unit", "model")
            ]
            self.mentions += [replace(m, topic=True) for m in handled[-1:] if not at.tested]
        at, self._acted = at._replace(topic=False, selected=False), True
        aims = action.verb == "target" and not action.details
        if (action.verb in _ATTACKING or aims) and not at.nested:
            self._add(
                Role(role="those_attacks"),
                "attack",
                at,
                plural=True,
                rolls=_ATTACK_ROLLS,
                maker=actor if self._in_event else None,
            )
        elif action.verb == "resolve" and getattr(bound.object, "noun", None) == "stratagem":
            self._add(bound.object, "stratagem", at, rolls=_ATTACK_ROLLS)
        elif action.verb in ("move", "be_moved", "declare") and not at.nested:
            self._add(Role(role="that_move"), "move", at)
        elif action.verb == "be_destroyed":
            self._add(
                Role(role="the_attacking_unit"),
                "destruction",
                at,
                rolls=("deadly_demise",),
                maker=self._attacker(),
            )
        return bound

    def _attacker(self) -> Any:
        return next((m.maker for m in reversed(self._reachable()) if m.noun == "attack" and m.maker), None)

    def _new_rolls(self, made: Any, actor: Any, at: Position) -> Any:
        rolls = members_of(made)
        with self.alternatives(len(rolls) > 1):
            bound = tuple(
                roll.but(subject=self.bind(roll.subject, at._replace(topic=True))) for roll in rolls
            )
        types = tuple(dict.fromkeys(kind for roll in bound for kind in roll.types))
        if set(types) <= {"hit", "wound", "damage", "save"}:
            self._add(Role(role="that_attack"), "attack", Position(nested=True), rolls=_ATTACK_ROLLS)
        self._add(bound[0], "roll", Position(), rolls=types, maker=actor)
        return made.but(members=bound) if isinstance(made, Group) else bound[0]

    def _bind_event(self, event: Event, at: Position) -> Event:
        outer, self._in_event = self._in_event, event.subject is not None
        bound: Event = self._parts(event.but(before=None), at)
        self._in_event = outer
        return bound.but(before=self.bind(event.before, at))

    def _bind_trigger(self, trigger: Trigger, at: Position) -> Trigger:
        with self.alternatives(len(trigger.events) > 1):
            events = tuple(self.bind(event) for event in trigger.events)
        return trigger.but(events=events, condition=self.bind(trigger.condition))

    def _bind_on_attack(self, scope: OnAttack, at: Position) -> OnAttack:
        by = self.bind(scope.by, Position(topic=True))
        outer, self._actor = self._actor, _referent_of(by)
        filters = tuple(self.bind(part, Position(tested=True)) for part in scope.filters)
        against = self.bind(scope.against, Position(topic=by is None))
        self._actor = outer
        self._add(Role(role="that_attack"), "attack", Position(), rolls=_ATTACK_ROLLS)
        return scope.but(by=by, against=against, filters=filters)

    def _bind_roll_dice(self, scope: RollDice, at: Position) -> RollDice:
        before = len(self.mentions)
        bound = scope.but(number=self.bind(scope.number), per=self.bind(scope.per, Position(topic=True)))
        for mention in self.mentions[before:]:
            mention.rolled = mention.topic
        self._add(Roll(types=("dice",)), "roll", Position(), rolls=("dice",))
        return bound

    def _bind_select(self, select: Select, at: Position) -> Select:
        by = self.bind(select.by)
        selected = self.bind(select.selected, Position(topic=True, selected=True))
        return select.but(by=by, selected=selected)

    def _bind_for_each(self, scope: Any, at: Position) -> Any:
        return scope.but(things=self.bind(scope.things, Position(topic=True)))

    def _bind_may(self, scope: Any, at: Position) -> Any:
        return scope.but(by=self.bind(scope.by, Position(topic=True)))

    def _bind_mortal_wounds(self, effect: MortalWounds, at: Position) -> Any:
        bound = self._parts(effect, at)
        self._add(Role(role="those_mortal_wounds"), "mortal_wound", Position(), plural=True)
        return bound


_OWNING = ("in", "belonging_to")


def _is_generic(thing: Any) -> bool:
    """A reference to "ranged weapons equipped by this model" can simply say that again."""
    return isinstance(thing, Selector) and thing.quantifier == "all" and thing.noun in ("weapon", "attack")


def _referent_of(bound: Any) -> Any:
    label = getattr(bound, "label", None)
    if label is None or isinstance(bound, Ref):
        return bound
    noun = bound.noun if isinstance(bound, Selector) else _agreed([_noun(member) for member in bound.members])
    return Ref(label=label, noun=noun)


def _noun(thing: Any) -> Any:
    if isinstance(thing, Named) and thing.noun in (None, "target"):
        return "unit" if thing.noun else "instance"
    if isinstance(thing, Role):
        return _ROLE_NOUNS.get(thing.role)
    return (
        "ability"
        if isinstance(thing, Ability)
        else "unit"
        if thing.kind == "unit_of"
        else getattr(thing, "noun", None)
    )


def _agreed(values: list[Any]) -> Any:
    return values[0] if len(set(values)) == 1 else None


def _offers(mention: Mention, roll: Roll) -> bool:
    return bool(set(roll.types) & set(mention.rolls))


def _are_new_rolls(made: Any) -> bool:
    rolls = members_of(made)
    return all(isinstance(roll, Roll) and roll.types not in ((), ("test",)) for roll in rolls)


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
