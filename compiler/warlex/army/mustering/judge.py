"""Whether a unit fits a rule's description, and whether a condition holds of the army. None is unknown."""

from collections.abc import Iterator
from functools import cached_property

from warlex.army.findings import ProblemKind
from warlex.army.muster import Muster, Unit
from warlex.army.mustering.clauses import (
    Clause,
    clauses_of,
    is_permit,
    rules_in_force,
    said_elsewhere,
    unread_sentences,
)
from warlex.army.names import stem
from warlex.model import ir
from warlex.model.factions import faction_name
from warlex.model.ir import DetachmentFrom
from warlex.model.ir.armies import OneChapter
from warlex.model.ir.army_conditions import FromBook, FromChapter, PricedUnder, SameDatasheet, UsesDetachment
from warlex.store import Detachment, Rule
from warlex.store.eligibility.fit import Answer, Candidate, every, fits, keyword_key, some
from warlex.text.normalise import fold


def negated(answer: Answer) -> Answer:
    return None if answer is None else not answer


class Judge:
    """The clauses of one army's rules, and what is true of that army."""

    def __init__(self, army: Muster) -> None:
        self.army = army
        in_force = list(rules_in_force(army))
        self.clauses = [clause for rule, owner in in_force for clause in clauses_of(rule, owner)]
        self.unread = [each for rule, owner in in_force for each in unread_sentences(rule, owner)]
        self.elsewhere = [each for own in army.header.detachments for each in said_elsewhere(own)]
        self._candidates = {unit: Candidate.unit(unit.sheet.record) for unit in army.units if unit.sheet}

    def candidate(self, unit: Unit) -> Candidate:
        return self._candidates[unit]

    def grant(self, unit: Unit, keyword: str, answer: Answer) -> None:
        self._candidates[unit] = self._candidates[unit].gaining([keyword], answer)

    def has(self, unit: Unit, keyword: str) -> Answer:
        return self._candidates[unit].has(keyword) if unit.sheet else None

    def doubting(self, kind: ProblemKind, unit: Unit) -> Rule | None:
        """A rule that could not be applied, and that may allow the unit something of that kind."""
        unread = (each for each in (*self.unread, *self.elsewhere) if each.kind in (kind, None))
        return next((each.rule for each in unread if each.may_allow and each.may_concern(unit)), None)

    def active(self) -> Iterator[tuple[Clause, Answer]]:
        """Each clause that may apply, with whether it does."""
        for clause in self.clauses:
            if (applies := every(self.holds(each, clause) for each in clause.conditions)) is not False:
                yield clause, applies

    @cached_property
    def permits(self) -> list[tuple[Clause, Answer]]:
        found = [clause for clause in self.clauses if is_permit(clause)]
        return [(each, every(self.holds(c, each) for c in each.conditions)) for each in found]

    def admits(self, permit: Clause, unit: Unit) -> Answer:
        """A keyword that no datasheet of the snapshot has may be one that this unit's lacks by mistake."""
        assert isinstance(permit.effect, ir.Act)
        thing = permit.effect.action.object if isinstance(permit.effect.action, ir.Action) else None
        if (answer := self.fits(thing, unit, permit, as_written=True)) is not False:
            return answer
        named = [node.keyword for node in ir.walk(thing) if isinstance(node, ir.Keyword)]
        return False if any(map(self.army.snapshot.knows_keyword, named)) else None

    def included_by(self, rule: Rule, unit: Unit) -> Answer:
        """Whether the unit is in the army by this rule. If another admits it too, it need not be."""
        if self.army.is_native(unit):
            return False
        answers = [(p.rule, every([applies, self.admits(p, unit)])) for p, applies in self.permits]
        if any(answer for other, answer in answers if other is not rule):
            return False
        return some(answer for other, answer in answers if other is rule)

    def fits(self, thing: object, unit: Unit, clause: Clause, *, as_written: bool = False) -> Answer:
        """Unless `as_written`, what a rule lets the army include is only what is there by that rule."""
        if unit.sheet is None:
            return None
        match thing:
            case ir.Role(role="this_model" | "this_unit"):
                return unit is clause.owner
            case ir.Role(role="your_warlord"):
                return unit.contents.warlord
            case ir.UnitOf(model=model):
                return self.fits(model, unit, clause)
            case ir.Ref(label=label):
                return self._fits_label(label, unit, clause)
            case ir.Group(members=members):
                return some(self.fits(member, unit, clause, as_written=as_written) for member in members)
            case ir.Selector(noun="unit" | "model" | None, filters=filters):
                return every(self._passes(each, unit, clause) for each in filters)
        return None

    def _fits_label(self, label: int, unit: Unit, clause: Clause) -> Answer:
        thing = labelled(label, clause.rule)
        if any(p.rule is clause.rule and any(n is thing for n in ir.walk(p.effect)) for p, _ in self.permits):
            return every([self.included_by(clause.rule, unit), self.fits(thing, unit, clause)])
        return self.fits(thing, unit, clause)

    def _passes(self, condition: ir.Node, unit: Unit, clause: Clause) -> Answer:
        assert unit.sheet
        match condition:
            case ir.Not(condition=inner):
                return negated(self._passes(inner, unit, clause))
            case ir.AllOf(conditions=parts):
                return every(self._passes(part, unit, clause) for part in parts)
            case ir.AnyOf(conditions=parts):
                return some(self._passes(part, unit, clause) for part in parts)
            case ir.State(state="warlord"):
                return unit.contents.warlord
            case ir.Did(action=ir.Action(verb="be_included")):
                return self.included_by(clause.rule, unit)
            case ir.SuchThat(condition=ir.Holds(predicate=ir.Does(action=ir.Action(verb="include")))):
                return True
            case ir.Relation(relation="in", object=whole) | ir.Is(thing=whole):
                return self.fits(whole, unit, clause)
            case ir.Relation(relation="having", object=ir.Named(name="army faction")):
                return self.army.is_native(unit)
            case ir.Relation(relation="equipped_with", object=ir.Selector(filters=(ir.Called(name=name),))):
                return any(stem(gear.name) == stem(name) for gear in unit.wargear) or (
                    False if unit.wargear_checked else None
                )
            case FromChapter(chapter=chapter):
                return fold(unit.chapter or self.army.header.chapter or "") == fold(chapter)
            case PricedUnder(factions=factions):
                return fold(unit.chapter or self.army.header.chapter or "") in map(fold, factions)
            case SameDatasheet() if clause.owner:
                return unit.sheet is clause.owner.sheet
            case FromBook(book=book):
                return fold(unit.chapter or unit.sheet.faction.name) == fold(book)
        alone = ir.Selector(noun=None, quantifier="a", filters=(condition,))  # type: ignore[arg-type]
        return fits(alone, self._candidates[unit], condition, in_battle=None)

    def holds(self, condition: ir.Node, clause: Clause) -> Answer:
        header, units = self.army.header, self.army.units
        match condition:
            case ir.Not(condition=inner):
                return negated(self.holds(inner, clause))
            case ir.AllOf(conditions=parts):
                return every(self.holds(part, clause) for part in parts)
            case ir.AnyOf(conditions=parts):
                return some(self.holds(part, clause) for part in parts)
            case UsesDetachment():
                return self._uses(condition, clause.rule)
            case DetachmentFrom(codex=codex):
                return (
                    some(_is_from(each, codex) for each in header.detachments) if header.detachments else None
                )
            case ir.Holds(subject=ir.Named() | ir.Role(role="your_army"), predicate=ir.Not(condition=inner)):
                return negated(self.holds(condition.but(predicate=inner), clause))
            case ir.Holds(subject=ir.Named(), predicate=ir.AnyOf(conditions=parts)):
                return some(self.holds(condition.but(predicate=part), clause) for part in parts)
            case ir.Holds(subject=ir.Named(name="army faction"), predicate=ir.Keyword(keyword=keyword)):
                return fold(faction_name(keyword)) == fold(header.faction.name) if header.faction else None
            case (
                ir.Exists(things=thing)
                | ir.Holds(
                    subject=ir.Role(role="your_army"),
                    predicate=ir.Relation(relation="containing", object=thing),
                )
            ):
                return self._contains(thing, clause)
            case ir.Holds(subject=ir.Selector(quantifier="all") as all_of, predicate=predicate):
                known = [unit for unit in units if unit.sheet and self.fits(all_of, unit, clause)]
                # A rule that lets allies in asks this of the rest of the army.
                permits = [each for each in self.clauses if each.rule is clause.rule and is_permit(each)]
                rest = [unit for unit in known if not any(self.admits(each, unit) for each in permits)]
                return every(self._passes(predicate, unit, clause) for unit in rest)
            case ir.Holds(subject=subject, predicate=predicate):
                return some(
                    every([self.fits(subject, unit, clause), self._passes(predicate, unit, clause)])
                    for unit in units
                    if unit.sheet
                )
        return None

    def _contains(self, thing: object, clause: Clause) -> Answer:
        if isinstance(thing, ir.Selector) and thing.quantifier not in ("a", "some", "the"):
            return None
        return some(self.fits(thing, unit, clause) for unit in self.army.units if unit.sheet)

    def _uses(self, condition: UsesDetachment, rule: Rule) -> Answer:
        detachments = self.army.header.detachments
        if condition.name:
            return any(stem(each.name) == stem(condition.name) for each in detachments)
        if not condition.same_book:
            return rule.owner in detachments
        # A chapter's book holds the detachments that are for that chapter.
        named = {keyword_key(n.chapter) for n in ir.walk(rule.ir) if isinstance(n, OneChapter | FromChapter)}
        return any(keyword_key(each.subfaction or "") in named for each in detachments)


def _is_from(detachment: Detachment, codex: str) -> Answer:
    """No source says which book has a chapter's detachment."""
    if fold(faction_name(codex)) != fold(detachment.faction.name):
        return False
    rules = tuple(rule.ir for rule in detachment.detachment_rules)
    is_chapters = detachment.subfaction or any(isinstance(node, OneChapter) for node in ir.walk(rules))
    return None if is_chapters or fold(codex) != fold(detachment.faction.name) else True


def labelled(label: int, rule: Rule) -> ir.Selector | ir.Group | None:
    found = (node for node in ir.walk(rule.ir) if isinstance(node, ir.Selector | ir.Group))
    return next((node for node in found if node.label == label), None)
