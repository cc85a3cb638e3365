"""Builds a rule's tree of scopes from its flat clauses."""

from itertools import pairwise
from typing import Any

from warlex.lower.syntax import Clause, IfDone, Usually
from warlex.model.ir import (
    Act,
    Action,
    AllOf,
    Choose,
    Done,
    ForEach,
    GrantRule,
    If,
    Instead,
    May,
    ModifyRoll,
    OnAttack,
    Option,
    Relation,
    Reroll,
    Role,
    RollDice,
    Select,
    SetState,
    Until,
    When,
    While,
    walk,
)
from warlex.model.ir.scopes import is_standing
from warlex.model.refusal import RefusalError
from warlex.rules.bind.frames import Frame
from warlex.rules.bind.mentions import Mention
from warlex.rules.bind.placement import Site, depth_for, is_about_any_in_a_state
from warlex.rules.bind.references import References
from warlex.rules.bind.replacement import narrows, replaced

# A scope written after its effect can still introduce what the effect refers to.
_INTRODUCING = (When, OnAttack, ForEach, If)


class Binder:
    """Takes one rule's sentences in order. Each block of a stratagem has a tree of its own."""

    def __init__(self, *, stratagem: bool) -> None:
        self.references = References()
        self.roots: dict[str, Frame] = {}
        self._stratagem = stratagem
        self._open: list[Frame] = []
        self._sentence = 0
        self._previous: Clause | None = None
        self._lead: Any = None
        self._before_aside: list[Mention] | None = None

    def enter(self, block: str) -> None:
        """Goes on in this block, if not there already."""
        root = self.roots.setdefault(block, Frame())
        if self._open[:1] != [root]:
            for mention in self.references.mentions:
                mention.home = None
            self._open = [root]

    def skip(self) -> None:
        """After a sentence that failed, nothing is known of what is open or was last spoken of."""
        del self._open[1:]
        self._before_aside = None
        self.references.mentions = [mention for mention in self.references.mentions if mention.target]
        self.references.bind_subject(None)

    def add(self, clauses: tuple[Clause, ...], *, starts_item: bool, starts_paragraph: bool) -> None:
        self._passage(clauses, 0, starts_item, starts_paragraph, None)

    def _passage(
        self, clauses: tuple[Clause, ...], base: int, item: bool, paragraph: bool, lead: Any
    ) -> None:
        suspended: list[Frame] = []
        for at, clause in enumerate(_with_whole_replacements(clauses)):
            if clause.link == "aside":
                self._before_aside = list(self.references.mentions)
            if clause.link == "stop":
                if self._before_aside is not None:
                    # What the words in brackets speak of, the next sentence does not.
                    self.references.mentions, self._before_aside = self._before_aside, None
                self._sentence += 1
                self.references.share_subject(lead)
                self._open, suspended = suspended or self._open, []
                if base and at and self._defines(clause):
                    self._open, suspended = self._open[:1], self._open
            self._lead = lead
            self._clause(clause, 0 if suspended else base, item and not at, paragraph and not at)
            self._previous = clause
        self._open = suspended or self._open

    def _defines(self, clause: Clause) -> bool:
        """What a named state means does not depend on the list in which a unit is given it."""
        if any(isinstance(frame.scope, GrantRule | Option) for frame in self._open):
            return False
        return "gloss" in clause.marks or (
            bool(clause.openers) and is_about_any_in_a_state(clause.openers[0])
        )

    def _clause(self, clause: Clause, base: int, starts_item: bool, starts_paragraph: bool) -> None:
        floor = base
        if clause.openers and isinstance(clause.openers[0], IfDone):
            clause, floor = self._after_choice(clause, base)
            starts_item = True
            if clause.lists_results and self._awaits_results(floor):
                # The roll stays open for the results, and the other items follow it.
                return self._items(clause, floor)
        self._check_optional(clause)
        self._check_resolving(clause)
        if self._narrows_a_reroll(clause):
            clause = clause.but(marks=("instead",))
        frames, effects, here = self._bind(clause)
        used = [self._open.index(frame) for frame in self.references.used if frame in self._open]
        site = Site(
            clause=clause,
            scopes=[frame.scope for frame in frames],
            effects=effects,
            open=self._open,
            base=base,
            need=max([floor, *used]),
            sentence=self._sentence,
            starts_item=starts_item,
            starts_paragraph=starts_paragraph,
            in_stratagem=self._stratagem,
        )
        depth, frames = (
            self._instead(site, frames) if "instead" in clause.marks else (depth_for(site), frames)
        )
        self._reach_back(site, frames, depth)
        _check_duration(site, self._open[depth].body)
        self._attach(depth, frames, effects, here)
        return self._items(clause, len(self._open) - 1)

    def _awaits_results(self, depth: int) -> bool:
        rolls = self._open[depth + 1 :]
        return len(rolls) == 1 and isinstance(rolls[0].scope, RollDice) and not rolls[0].body

    def _bind(self, clause: Clause) -> tuple[list[Frame], list[Any], Frame]:
        """Binds a clause as written or, if it needs a trigger that follows it, that trigger first."""
        checkpoint = self.references.checkpoint()
        try:
            return self._bind_in_order(clause, ())
        except RefusalError:
            if not any(isinstance(scope, _INTRODUCING) for scope in clause.closers):
                raise
            self.references.rewind(checkpoint)
            return self._bind_in_order(clause, _INTRODUCING)

    def _bind_in_order(self, clause: Clause, first: tuple[type, ...]) -> tuple[list[Frame], list[Any], Frame]:
        references = self.references
        midway = clause.link in ("and", "but")
        openers = [Frame(scope, sentence=self._sentence, midway=midway) for scope in clause.openers]
        closers = [Frame(scope, sentence=self._sentence, closed=True) for scope in clause.closers]
        inner = [Frame(scope, sentence=self._sentence) for scope in clause.inner]
        # Stands for wherever the clause's own effects end up.
        here = Frame()
        references.visible, references.used = [*self._open, *openers, *closers, *inner, here], []
        early = [frame for frame in closers if isinstance(frame.scope, first)]
        for frame in openers:
            self._bind_scope(frame)
        count = len(references.mentions)
        for frame in early:
            self._bind_scope(frame)
        if early:
            references.restate(count)
        if clause.subject is not None:
            references.bind_subject(clause.subject)
        for frame in inner:
            self._bind_scope(frame)
        references.home = here
        effects = [references.bind(effect) for effect in clause.effects]
        count = len(references.mentions)
        for frame in closers:
            if frame not in early:
                used = len(references.used)
                self._bind_scope(frame)
                passing = any(
                    isinstance(n, Role) and n.role.startswith(("that_", "the_att")) for n in walk(frame.scope)
                )
                if passing and here in references.used[used:]:
                    raise RefusalError(
                        "unknown_reference", "a condition is about the very effect that it limits"
                    )
        if closers:
            references.restate(count)
        return [*openers, *reversed(closers), *inner], effects, here

    def _bind_scope(self, frame: Frame) -> None:
        if isinstance(frame.scope, IfDone):
            frame.scope = If(condition=Done(), span=frame.scope.span)
        self.references.home = frame
        frame.scope = self.references.bind(frame.scope)

    def _attach(self, depth: int, frames: list[Frame], effects: list[Any], here: Frame) -> None:
        del self._open[depth + 1 :]
        for frame in self._open:
            frame.closed = False
        for frame in frames:
            self._open[-1].body.append(frame)
            self._open.append(frame)
        self._open[-1].body += effects
        # What a clause speaks of does not depend on a scope written after it.
        home = next(frame for frame in reversed(self._open) if not frame.closed)
        self.references.settle(here, home)

    def _items(self, clause: Clause, base: int) -> None:
        lead = self.references.shared_subject() if clause.subject is not None else self._lead
        earlier = self.references.mentions
        if isinstance(self._open[-1].scope, GrantRule) and clause.items:
            self.references.mentions = []
        for item in clause.items:
            before = list(self.references.mentions)
            self._passage(item.clauses, base, True, False, lead)
            if isinstance(self._open[base].scope, Choose):
                # What one option speaks of, the others know nothing of.
                self.references.mentions = before
        if clause.items:
            if isinstance(self._open[base].scope, GrantRule):
                self.references.mentions = earlier
            del self._open[base + 1 :]

    def _after_choice(self, clause: Clause, base: int) -> tuple[Clause, int]:
        """ "If you do" joins the choice that it follows, or else asks whether the last step was taken."""
        done: Any = clause.openers[0]
        asked = clause.but(openers=(If(condition=Done(), span=done.span), *clause.openers[1:]))
        if done.who == "plain":
            return asked, base
        for depth in range(len(self._open) - 1, base - 1, -1):
            frame = self._open[depth]
            last = frame.body[-1] if frame.body else None
            can = isinstance(last, Act) and last.modality in ("can", "eligible")
            if (can and done.who == "it") or (isinstance(last, Reroll) and last.optional):
                return asked, depth
            if isinstance(frame.scope, May):
                frame.taken = True
                start = frame.scope.span[0] if frame.scope.span else 0
                frame.scope = frame.scope.but(span=(start, done.span[1]))
                return clause.but(openers=clause.openers[1:]), depth
        last = self._open[-1].body[-1] if self._open[-1].body else None
        if isinstance(last, Act | Select) or "either_case" in clause.marks:
            return asked, len(self._open) - 1 - ("either_case" in clause.marks)
        raise RefusalError("unknown_reference", "‘if you do’ follows no choice")

    def _check_optional(self, clause: Clause) -> None:
        before = self._previous.effects[-1:] if self._previous and clause.link != "stop" else ()
        optional = before and isinstance(before[0], Reroll) and before[0].optional
        if (
            optional
            and not clause.openers
            and any(isinstance(e, Reroll) and not e.optional for e in clause.effects)
        ):
            raise RefusalError("ambiguous_scope", "ambiguous: ‘you can’ may cover the second re-roll too")

    def _check_resolving(self, clause: Clause) -> None:
        """After a permission, "while resolving that Stratagem" means that use, which no trigger names."""
        before = self._previous.effects if self._previous and clause.link == "and" else ()
        actions = [node for node in walk((*clause.openers, *clause.closers)) if isinstance(node, Action)]
        resolved = [action.object for action in actions if action.verb == "resolve"]
        if any(getattr(thing, "noun", None) == "stratagem" for thing in resolved) and any(
            getattr(node, "verb", None) == "target" for node in walk(before)
        ):
            raise RefusalError("unknown_reference", "nothing ties ‘that Stratagem’ to this use of it")

    def _narrows_a_reroll(self, clause: Clause) -> bool:
        """ "Re-roll that roll. If…, re-roll one of those dice" re-rolls once, not twice."""
        before = self._previous.effects[-1:] if self._previous and clause.link == "stop" else ()
        rerolls = [e for e in (*before, *clause.effects[:1]) if isinstance(e, Reroll) and not e.roll.types]
        return bool(clause.openers) and [reroll.roll.count for reroll in rerolls] == [None, 1]

    def _instead(self, site: Site, frames: list[Frame]) -> tuple[int, list[Frame]]:
        # A condition between a trigger and a duration is tested once, when that trigger comes.
        lasting = [type(frame.scope) for frame in frames][:3] == [When, If, Until]
        tests = [frame for frame in frames if isinstance(frame.scope, If | While) and not lasting]
        rest = [frame for frame in frames if frame not in tests]
        if any(isinstance(frame.scope, Until) for frame in frames[1:] if tests[:1] == frames[:1]) and any(
            isinstance(earlier.scope, Until) and later in tests for earlier, later in pairwise(frames)
        ):
            raise RefusalError(
                "ambiguous_scope",
                "ambiguous: ‘instead’ has conditions both before its duration and during it",
            )
        found = replaced(site, [frame.scope for frame in rest])
        marker = Frame(Instead(span=site.clause.span), sentence=self._sentence)
        if found is None:
            # What is done in place of a forbidden step is done wherever that step would be.
            last = self._open[-1].body[-1:]
            barred = last and getattr(last[0], "modality", None) == "cannot" and site.clause.link != "stop"
            return len(self._open) - 1 if barred else depth_for(site), [*frames, marker]
        depth, usual = found
        if not tests and not any(isinstance(frame.scope, May) for frame in rest) and not site.clause.items:
            optional = all(getattr(e, "optional", getattr(e, "modality", "") == "can") for e in site.effects)
            if not (optional or rest):
                raise RefusalError("ambiguous_scope", "ambiguous: nothing says when ‘instead’ applies")
        if all(any(isinstance(effect, Select) for effect in side) for side in (usual, site.effects)):
            raise RefusalError("ambiguous_scope", "ambiguous: what follows may speak of either selection")
        if tests and narrows(usual, [frame.scope for frame in rest]):
            raise RefusalError(
                "ambiguous_scope",
                "ambiguous: ‘instead’ has a condition, and is about only some of the attacks",
            )
        body = self._open[depth].body
        body[:] = [item for item in body if not any(item is gone for gone in usual)]
        marker.usual = usual[0].body if isinstance(getattr(usual[0], "scope", None), Usually) else usual
        conditions = tuple(frame.scope.condition for frame in tests)
        if conditions:
            condition = conditions[0] if len(conditions) == 1 else AllOf(conditions=conditions)
            marker.scope = marker.scope.but(condition=condition)
        for mention in self.references.mentions:
            if mention.home in tests or (
                mention.home in self._open and self._open.index(mention.home) > depth
            ):
                mention.home = marker
        return depth, [marker, *rest]

    def _reach_back(self, site: Site, frames: list[Frame], depth: int) -> None:
        """A scope written after "A and B" may cover A too. A duration does; a condition leaves it open."""
        previous, clause = self._previous, site.clause
        if clause.link not in ("and", "comma") or clause.openers or not clause.closers or previous is None:
            return
        body = self._open[depth].body
        count = len(previous.effects)
        if previous.closers or not count or depth != len(self._open) - 1 or clause.marks or previous.marks:
            return
        closer = frames[0]
        if isinstance(closer.scope, Until):
            lasting = all(is_standing(leaf) or isinstance(leaf, SetState) for leaf in body[-count:])
            if lasting and not site.deepest(Until) and len(frames) == 1:
                if any(map(_keeps_control, clause.effects)):
                    raise RefusalError(
                        "ambiguous_scope",
                        "ambiguous: the end of control may or may not end the effect before it",
                    )
                closer.body, body[-count:] = body[-count:], []
        elif isinstance(closer.scope, If | While) and not _modifies_a_roll_made(site, previous):
            raise RefusalError(
                "ambiguous_scope", "ambiguous: the condition at the end may cover one effect or both"
            )


def _keeps_control(effect: Any) -> bool:
    """To "remain under your control" needs an "until" of its own, which says nothing of other effects."""
    state = effect.state if isinstance(effect, SetState) else None
    return isinstance(state, Relation) and state.relation == "controlled_by"


def _check_duration(site: Site, before: list[Any]) -> None:
    """In "if failed, until X, A; if passed, B", nothing says how long B lasts."""
    rival = before[-1] if before else None
    if not (isinstance(rival, Frame) and isinstance(rival.scope, If) and rival.sentence == site.sentence):
        return
    timed = [type(getattr(item, "scope", None)) for item in rival.body] == [Until]
    untimed = [type(scope) for scope in site.scopes] == [If] and "instead" not in site.clause.marks
    if timed and untimed and site.effects and all(map(is_standing, site.effects)):
        raise RefusalError("ambiguous_scope", "ambiguous: the duration of one outcome may cover the other")


def _modifies_a_roll_made(site: Site, previous: Clause) -> bool:
    """ "Take a test, subtracting 1 if…" has a condition on the modifier alone."""
    return (
        isinstance(site.effects[0], ModifyRoll) and isinstance(previous.effects[-1], Act)
        if site.effects
        else False
    )


def _with_whole_replacements(clauses: tuple[Clause, ...]) -> list[Clause]:
    """In "if C, A and B instead", the replacement starts at A."""
    found = list(clauses)
    for last, clause in enumerate(clauses):
        first = last
        while first and found[first].link in ("and", "comma") and not found[first].openers:
            if found[first].closers or found[first - 1].closers:
                break
            first -= 1
        if (
            "instead" in clause.marks
            and first < last
            and (found[first].openers or found[first].link == "aside")
        ):
            later = tuple(effect for other in found[first + 1 : last + 1] for effect in other.effects)
            span = (found[first].span or (0, 0))[0], (clause.span or (0, 0))[1]
            found[first] = found[first].but(marks=("instead",), replacing_too=later, span=span)
            found[last] = clause.but(marks=())
    return found
