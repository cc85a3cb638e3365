"""Builds a rule's tree of scopes from its flat clauses."""

from warlex.lower import syntax
from warlex.lower.syntax import Clause, IfDone
from warlex.model import ir
from warlex.model.ir.scopes import Effect, is_standing
from warlex.model.refusal import RefusalError
from warlex.rules.bind.after_attacks import asked_after_the_attacks
from warlex.rules.bind.completion import completed
from warlex.rules.bind.discourse import TOPIC, Subject
from warlex.rules.bind.doubts import DOUBTS
from warlex.rules.bind.frames import Frame, Note
from warlex.rules.bind.mentions import Mention
from warlex.rules.bind.placement import place
from warlex.rules.bind.replacement import (
    Placed,
    duration_after_the_test,
    place_replacement,
    with_whole_replacements,
)
from warlex.rules.bind.restating import apart_from_the_attack, dice_of_the_move, rules_out_a_choice
from warlex.rules.bind.scope_words import ScopeWords
from warlex.rules.bind.site import Site

# A scope written after its effect can still introduce what the effect refers to.
_INTRODUCING = (syntax.When, syntax.OnAttack, syntax.ForEach, syntax.If)
# These exist only while one action is being carried out.
_MOMENTARY_ROLES = frozenset(
    {"that_attack", "that_move", "that_charge", "that_use"}
    | {"the_attacking_weapon", "the_attacking_model", "the_attacking_unit"}
)


class Binder:
    """Takes one rule's sentences in order. Each block of a stratagem has a tree of its own."""

    def __init__(self, *, stratagem: bool, owned: bool) -> None:
        self.references = ScopeWords(owned=owned)
        self.references.in_stratagem = stratagem
        self.roots: dict[str, Frame] = {}
        self._stratagem = stratagem
        self._root = Frame()
        self._open: list[Frame] = []
        self._sentence = 0
        self._previous: Clause | None = None
        self._list_subject: Subject | None = None
        self._before_aside: list[Mention] | None = None

    def enter(self, block: str) -> None:
        """Goes on in this block, if not there already."""
        root = self.roots.setdefault(block, Frame())
        if self._root is not root:
            self._root = root
            for mention in self.references.mentions:
                mention.home = None
            self._open = [root]

    def start_afresh(self) -> None:
        """After a heading or a sentence that failed, nothing is open and only the targets are known."""
        del self._open[1:]
        self._before_aside = None
        self.references.mentions = [mention for mention in self.references.mentions if mention.target]
        self.references.subject = Subject()

    def start_part(self, scopes: tuple[syntax.Scope, ...]) -> None:
        """What follows goes inside the scopes of its heading, and is placed there as in a rule of its own."""
        body = self._root.body
        for written in scopes:
            self.references.home, self.references.visible = None, []
            body.append(frame := Frame(written, self.references.scope(written)))
            body = frame.body
        self._open = [Frame(body=body) if scopes else self._root]
        self.start_afresh()

    def add(self, clauses: syntax.Sentence, *, starts_item: bool, starts_paragraph: bool) -> None:
        self._passage(clauses, 0, starts_item, starts_paragraph, None)

    def _passage(
        self, clauses: syntax.Sentence, base: int, item: bool, paragraph: bool, subject: Subject | None
    ) -> None:
        suspended: list[Frame] = []
        outside = list(self._open), self.references.subject
        for at, clause in enumerate(with_whole_replacements(apart_from_the_attack(clauses))):
            if clause.link == "aside":
                self._before_aside = list(self.references.mentions)
                outside = list(self._open), self.references.subject
            if clause.link == "stop":
                if self._before_aside is not None:
                    # What the words in brackets speak of, the next sentence does not.
                    self.references.mentions, self._before_aside = self._before_aside, None
                self._sentence += 1
                self.references.share_subject(subject)
                self._open, suspended = suspended or self._open, []
                if base and at and self._defines_a_state(clause):
                    self._open, suspended = self._open[:1], self._open
            self._list_subject = subject
            known = len(self.references.mentions)
            self._clause(clause, 0 if suspended else base, item and not at, paragraph and not at)
            if rules_out_a_choice(clause) and at == len(clauses) - 1:
                del self.references.mentions[known:]
            self._previous = clause
            if clause.ends_aside:
                # A scope that opens inside brackets ends with them.
                self._open, self.references.subject = outside
        self._open = suspended or self._open

    def _defines_a_state(self, clause: Clause) -> bool:
        """What a named state means does not depend on the list in which a unit is given it."""
        if any(isinstance(frame.scope, ir.GrantRule | ir.Option) for frame in self._open):
            return False
        match clause.openers[:1]:
            case [syntax.While(condition=syntax.Holds(subject=syntax.Phrase(), predicate=ir.Called()))]:
                return True
        return "gloss" in clause.marks

    def _clause(self, clause: Clause, base: int, starts_item: bool, starts_paragraph: bool) -> None:
        floor = base
        if clause.openers and isinstance(done := clause.openers[0], IfDone):
            clause, floor = self._after_choice(clause, done, base)
            starts_item = True
            if clause.lists_results and self._awaits_results(floor):
                # The roll stays open for the results, and the other items follow it.
                return self._items(clause, floor)
        clause = asked_after_the_attacks(clause, self._previous)
        if self._narrows_a_reroll(clause):
            clause = clause.but(marks=("instead",))
        clause = completed(dice_of_the_move(clause, self._open), self._previous, self._open)
        frames, effects, here = self._bind(clause)
        if starts_paragraph and not base:
            self._return_to_its_occasion(clause)
        used = [self._open.index(frame) for frame in self.references.used if frame in self._open]
        site = Site(
            clause=clause,
            previous=self._previous,
            scopes=[frame.scope for frame in frames if frame.scope],
            effects=effects,
            open=self._open,
            base=base,
            min_depth=max([floor, *used]),
            sentence=self._sentence,
            starts_item=starts_item,
            starts_paragraph=starts_paragraph,
            in_stratagem=self._stratagem,
        )
        depth, frames, rule = self._place(site, frames)
        self._note(rule, clause, self._open[depth])
        self._reach_back(site, frames, depth)
        for doubt in DOUBTS:
            doubt(site, self._open[depth])
        self._attach(depth, frames, effects, here)
        return self._items(clause, len(self._open) - 1)

    def _return_to_its_occasion(self, clause: Clause) -> None:
        """A paragraph that opens with "until" starts at the selection that it speaks of, or in a phase."""
        if not (clause.openers and isinstance(clause.openers[0], syntax.Until)) or self._stratagem:
            return
        root = self._open[0]
        left = [frame for frame in self.references.used if frame not in self._open]
        if not left and not any(isinstance(frame.scope, ir.When) for frame in self._open):
            left = [item for item in reversed(root.body) if isinstance(item, Frame) and _is_a_phase(item)]
        if path := left and _path_to(left[0], root):
            self._note("back_under_its_occasion", clause, path[-1])
            self._open = path

    def _place(self, site: Site, frames: list[Frame]) -> Placed:
        if "instead" in site.clause.marks:
            return place_replacement(site, frames, self.references.mentions)
        depth, rule = place(site)
        if frames and isinstance(test := frames[0].scope, ir.If) and site.stands:
            frames[0].duration = duration_after_the_test(site, depth, site.open[depth].body, test.condition)
        return Placed(depth, frames, rule)

    def _note(self, rule: str, words: syntax.Syntax, frame: Frame) -> None:
        self.references.notes.append(Note(rule, words.span, frame.scope))

    def _awaits_results(self, depth: int) -> bool:
        rolls = self._open[depth + 1 :]
        return len(rolls) == 1 and isinstance(rolls[0].scope, ir.RollDice) and not rolls[0].body

    def _bind(self, clause: Clause) -> tuple[list[Frame], list[Effect], Frame]:
        """Binds a clause as written or, if it needs a trigger that follows it, that trigger first."""
        if not any(isinstance(scope, _INTRODUCING) for scope in clause.closers):
            return self._bind_in_order(clause, ())
        checkpoint = self.references.checkpoint()
        try:
            return self._bind_in_order(clause, ())
        except RefusalError:
            self.references.rewind(checkpoint)
            return self._bind_in_order(clause, _INTRODUCING)

    def _bind_in_order(
        self, clause: Clause, first: tuple[type[syntax.Scope], ...]
    ) -> tuple[list[Frame], list[Effect], Frame]:
        references = self.references
        midway = clause.link in ("and", "but")
        openers = [Frame(scope, sentence=self._sentence, midway=midway) for scope in clause.openers]
        closers = [Frame(scope, sentence=self._sentence, closed=True) for scope in clause.closers]
        inner = [Frame(scope, sentence=self._sentence) for scope in clause.inner]
        # Stands for wherever the clause's own effects end up.
        here = Frame()
        references.visible, references.used = [*self._open, *openers, *closers, *inner, here], []
        early = [frame for frame in closers if isinstance(frame.written, first)]
        if clause.subject and not references.mentions and _points_ahead(clause):
            subject = references.thing(clause.subject, TOPIC)
            references.notes.append(Note("it_is_the_subject_that_follows", clause.span, subject))
        self._bind_scopes(openers)
        if early:
            count = len(references.mentions)
            self._bind_scopes(early)
            references.restate(count)
        if clause.subject is not None:
            references.subject = Subject(clause.subject)
        self._bind_scopes(inner)
        references.home = here
        effects = [references.effect(effect) for effect in clause.effects]
        count = len(references.mentions)
        for frame in closers:
            if frame not in early:
                used = len(references.used)
                self._bind_scopes([frame])
                if any(isinstance(own.scope, ir.RollDice) and own in references.used[used:] for own in inner):
                    reason = "ambiguous: the condition may limit the roll or each thing that is rolled for"
                    raise RefusalError("ambiguous_scope", reason, clause.span)
                if here in references.used[used:] and _is_momentary(frame):
                    reason = "a condition is about the very effect that it limits"
                    raise RefusalError("unknown_reference", reason, clause.span)
        if closers:
            references.restate(count)
        return [*openers, *reversed(closers), *inner], effects, here

    def _bind_scopes(self, frames: list[Frame]) -> None:
        for frame in frames:
            self.references.home = frame
            frame.scope = self.references.scope(frame.written) if frame.written else None

    def _attach(self, depth: int, frames: list[Frame], effects: list[Effect], here: Frame) -> None:
        del self._open[depth + 1 :]
        for frame in self._open:
            frame.closed = False
        for frame in frames:
            self._open[-1].body.append(frame)
            self._open.append(frame)
        self._open[-1].body += effects
        # What a clause speaks of does not depend on a scope written after it.
        home = next(frame for frame in reversed(self._open) if not frame.closed)
        # But what is rolled or selected later is known only then.
        for mention in self.references.mentions:
            made = mention.noun == "roll" or (mention.selected and _is_an_event(self._open[-1]))
            if mention.home is here and made and isinstance(self._open[-1].scope, ir.When):
                mention.home = self._open[-1]
        self.references.settle(here, home)

    def _items(self, clause: Clause, base: int) -> None:
        if not clause.items:
            return
        references, lead_in = self.references, self._open[base].scope
        own = references.subject
        subject = self._list_subject if clause.subject is None else Subject(own.words, own.bound)
        earlier = references.mentions
        if isinstance(lead_in, ir.GrantRule | ir.DefineOptions):
            references.mentions = []
        for item in clause.items:
            before = list(references.mentions)
            self._passage(item.clauses, base, True, False, subject)
            if isinstance(lead_in, ir.Choose | ir.DefineOptions):
                # What one option speaks of, the others know nothing of.
                references.mentions = before
        if isinstance(lead_in, ir.GrantRule):
            references.mentions = earlier
        del self._open[base + 1 :]

    def _after_choice(self, clause: Clause, done: IfDone, base: int) -> tuple[Clause, int]:
        """ "If you do" joins the choice that it follows, or else asks whether the last step was taken."""
        if done.who == "plain":
            return clause, base
        if done.who == "you" and isinstance(self._open[-1].scope, ir.When) and not self._open[-1].body:
            # The sentence before gave only the occasion.
            return clause.but(openers=clause.openers[1:]), len(self._open) - 1
        for depth in range(len(self._open) - 1, base - 1, -1):
            frame = self._open[depth]
            last = frame.last
            can = isinstance(last, ir.Act) and last.modality in ("can", "eligible")
            if (can and done.who != "you") or (isinstance(last, ir.Reroll) and last.optional):
                return clause, depth
            if isinstance(frame.scope, ir.May):
                frame.taken = True
                frame.scope = frame.scope.but(
                    span=((frame.scope.span or (0, 0))[0], (done.span or (0, 0))[1])
                )
                self._note("if_you_do_under_the_choice", done, frame)
                return clause.but(openers=clause.openers[1:]), depth
        if isinstance(self._open[-1].last, ir.Act | ir.Select) or "either_case" in clause.marks:
            return clause, len(self._open) - 1 - ("either_case" in clause.marks)
        raise RefusalError("unknown_reference", "‘if you do’ follows no choice", done.span)

    def _narrows_a_reroll(self, clause: Clause) -> bool:
        """ "Re-roll that roll. If…, re-roll one of those dice" re-rolls once, not twice."""
        before = self._previous.effects[-1:] if self._previous and clause.link == "stop" else ()
        rolls = [
            effect.roll for effect in (*before, *clause.effects[:1]) if isinstance(effect, syntax.Reroll)
        ]
        counts = [roll.count for roll in rolls if not (roll.types or roll.a_test)]
        return bool(clause.openers) and counts == [None, 1]

    def _reach_back(self, site: Site, frames: list[Frame], depth: int) -> None:
        """A scope written after "A and B" may cover A too. A duration does; a condition leaves it open."""
        previous, clause = self._previous, site.clause
        if clause.link not in ("and", "comma") or clause.openers or not clause.closers or previous is None:
            return
        body, count, closer = self._open[depth].body, len(previous.effects), frames[0]
        if previous.closers or not count or depth != site.top or clause.marks or previous.marks:
            return
        if isinstance(closer.scope, ir.Until):
            lasting = all(
                isinstance(e, ir.SetState) or (isinstance(e, ir.Node) and is_standing(e))
                for e in body[-count:]
            )
            lasting = lasting and not any(map(_rallies, body[-count:]))
            on_an_occasion = site.in_stratagem or site.deepest(ir.When)
            lasting = lasting and not (on_an_occasion and any(map(_offers_a_step, body[-count:])))
            if lasting and not site.deepest(ir.Until) and len(frames) == 1:
                # Keeping an objective marker has an end of its own, whether or not a comma comes before it.
                set_off = clause.set_off and not (clause.parted and any(map(_keeps_control, site.effects)))
                if any(end.condition for end in closer.scope.ends) and not set_off:
                    if clause.parted:
                        return
                    # An end that waits for something to change may speak of the last effect alone.
                    raise site.ambiguous("what ends the last effect may or may not end the one before it")
                if any(map(_shocks, body[-count:])) and not clause.set_off:
                    if clause.parted:
                        return
                    raise site.ambiguous("the duration at the end may or may not end the Battle-shock")
                self._note("duration_covers_both", previous, closer)
                closer.body, body[-count:] = body[-count:], []
        elif isinstance(closer.scope, ir.If | ir.While) or _is_while_targeting(closer.scope):
            # "Take a test, subtracting 1 if…" has a condition on the modifier alone.
            modifies = any(isinstance(effect, ir.ModifyRoll) for effect in site.effects[:1])
            # ", and" with a new subject starts a statement of its own.
            apart = (
                clause.parted and clause.subject not in (None, previous.subject) and site.deepest(ir.Until)
            )
            if not (apart or (modifies and isinstance(previous.effects[-1], syntax.Act))):
                raise site.ambiguous("the condition at the end may cover one effect or both")


def _keeps_control(effect: Effect) -> bool:
    state = effect.state if isinstance(effect, ir.SetState) else None
    return isinstance(state, ir.Relation) and state.relation == "controlled_by"


def _is_an_event(frame: Frame) -> bool:
    return isinstance(frame.scope, ir.When) and any(trigger.events for trigger in frame.scope.triggers)


def _rallies(effect: object) -> bool:
    """To stop being Battle-shocked happens once, so a later effect's duration does not cover it."""
    steady = ir.Not(condition=ir.State(state="battle_shocked"))
    return isinstance(effect, ir.SetState) and effect.state == steady


def _shocks(effect: object) -> bool:
    """The core rules give Battle-shock an end of its own, so it needs no duration."""
    return isinstance(effect, ir.SetState) and effect.state == ir.State(state="battle_shocked")


def _offers_a_step(effect: object) -> bool:
    """In "it can make a Normal move and cannot charge this turn", the move is made now."""
    if not isinstance(effect, ir.Act) or effect.modality != "can":
        return False
    parts = list(ir.walk(effect.action))
    if any(isinstance(part, ir.InTurnOf) for part in parts):
        return False
    out_of_turn = ir.Manner(manner="again") in parts or any(isinstance(part, ir.During) for part in parts)
    actions = effect.action.actions if isinstance(effect.action, ir.Either) else (effect.action,)
    return out_of_turn or all(map(_is_a_step, actions))


def _is_a_step(action: ir.Action) -> bool:
    one_move = isinstance(action.object, ir.Selector) and (action.object.noun, action.object.quantifier) == (
        "move",
        "a",
    )
    return action.verb in ("embark", "disembark") or (action.verb == "make" and one_move)


def _is_a_phase(frame: Frame) -> bool:
    trigger = frame.scope.triggers[0] if isinstance(frame.scope, ir.When) else ir.Trigger()
    return not trigger.events and any(timing.phase and not timing.moment for timing in trigger.timings)


def _path_to(goal: Frame, start: Frame) -> list[Frame]:
    """The frames from `start` down to `goal`; none if that is not inside it."""
    if start is goal:
        return [start]
    paths = (_path_to(goal, item) for item in start.body if isinstance(item, Frame))
    return next(([start, *path] for path in paths if path), [])


def _is_while_targeting(scope: ir.Scope | None) -> bool:
    events = scope.triggers[0].events if isinstance(scope, ir.When) else ()
    return any(
        e.moment == "during" and isinstance(e.action, ir.Action) and e.action.verb == "target" for e in events
    )


def _is_momentary(frame: Frame) -> bool:
    return any(isinstance(node, ir.Role) and node.role in _MOMENTARY_ROLES for node in ir.walk(frame.scope))


def _points_ahead(clause: Clause) -> bool:
    """True for "while it is engaged, this unit…", where "it" comes before the subject that it means."""
    match clause.openers[:1], clause.subject:
        case [syntax.If() | syntax.While() as opener], ir.Role(role="this_unit" | "this_model"):
            subject = opener.condition.subject if isinstance(opener.condition, syntax.Holds) else None
            return isinstance(subject, syntax.Anaphor) and subject.pointer == "it"
        case [syntax.When(triggers=[syntax.Trigger(events=[syntax.Event(subject=None) as event])])], ir.Role(
            role="this_unit" | "this_model"
        ):
            return syntax.Anaphor(pointer="it") in ir.walk(event)
    return False
