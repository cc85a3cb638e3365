"""From a list as it is written to the army that it is in one snapshot."""

from copy import deepcopy
from string import capwords

from warlex.army.catalogue import Catalogue, untagged
from warlex.army.checks.allies import check_units
from warlex.army.checks.detachments import check_detachments
from warlex.army.checks.enhancements import check_enhancements
from warlex.army.checks.leaders import check_leaders
from warlex.army.checks.limits import check_limits
from warlex.army.checks.unread import report_unread
from warlex.army.checks.wargear import check_equipment
from warlex.army.checks.warlord import check_warlord
from warlex.army.equipment.defaults import Wargear
from warlex.army.formats.written import WrittenList
from warlex.army.muster import Muster, Unit, muster
from warlex.army.mustering.judge import Judge
from warlex.army.mustering.keywords import grant_keywords
from warlex.army.mustering.settling import ArmyConditions
from warlex.army.prices import price_units
from warlex.army.reach import rules_reaching
from warlex.army.result import Army, ArmyUnit, Carried, ModelGroup
from warlex.store import Corpus, Snapshot

_CHECKS = (
    grant_keywords,
    check_limits,
    check_detachments,
    check_units,
    check_warlord,
    check_enhancements,
    check_leaders,
    report_unread,
)


def check_list(written: WrittenList, snapshot: Snapshot) -> Army:
    army = muster(deepcopy(written), snapshot)
    _compare_versions(army)
    for unit in army.units:
        check_equipment(army, unit)
    price_units(army)
    judge = Judge(army)
    for check in _CHECKS:
        check(judge)
    return _result(judge)


def likely_snapshot(written: WrittenList, corpus: Corpus) -> Snapshot:
    """The newest of the list's edition. If it does not say which, that with more of its units and prices."""
    newest = {snapshot.edition: snapshot for snapshot in corpus.snapshots}
    if written.edition in newest or len(newest) < 2:
        return newest.get(written.edition or "11e") or corpus.snapshot()

    def fit(snapshot: Snapshot) -> int:
        catalogue = Catalogue(snapshot)
        found = [(unit, catalogue.datasheets.exact(untagged(unit.name))) for unit in written.units]
        priced = [any(p.points == u.points for s in sheets for p in s.prices or ()) for u, sheets in found]
        return sum(bool(sheets) for _, sheets in found) + sum(priced)

    # The app's lists of 11th edition always give detachment points.
    if written.format == "app" and written.battle_size:
        return newest["10e"]
    return max(reversed(newest.values()), key=fit)


def _compare_versions(army: Muster) -> None:
    written, snapshot = army.written, army.snapshot
    if written.edition not in (None, snapshot.edition):
        army.findings.note("price", f"the list is for {written.edition}, and is judged by {snapshot.id}")
    if written.data_version and snapshot.data_version and written.data_version > snapshot.data_version:
        versions = f"{written.data_version}, is newer than the corpus’s, {snapshot.data_version}"
        army.findings.note("price", f"the list’s data version, {versions}; prices and rules may have changed")


def _result(judge: Judge) -> Army:
    army = judge.army
    written, header, findings = army.written, army.header, army.findings
    stated = [unit.points for unit in written.units]
    return Army(
        format=written.format,
        snapshot=army.snapshot,
        title=written.title,
        faction=header.faction.name if header.faction else None,
        chapter=header.chapter,
        detachments=tuple(header.detachments),
        force_disposition=header.disposition,
        battle_size=army.battle_size,
        data_version=written.data_version,
        stated_points=written.points or (None if None in stated else sum(filter(None, stated))),
        units=tuple(_unit(judge, unit) for unit in army.units),
        problems=tuple(dict.fromkeys(findings.problems)),
        unchecked=tuple(dict.fromkeys(findings.unchecked)),
        notes=tuple(dict.fromkeys(findings.notes)),
        conditions=ArmyConditions(judge),
    )


def _unit(judge: Judge, unit: Unit) -> ArmyUnit:
    enhancement = next(iter(unit.contents.enhancements), None)
    # With no datasheet, nothing tells a model from its wargear.
    unknown = [Carried(entry.name, entry.count) for entry in unit.contents.strays]
    return ArmyUnit(
        name=unit.name,
        datasheet=unit.sheet,
        line=unit.written.line,
        models=unit.size,
        model_groups=tuple(
            ModelGroup(_model_name(each.name), each.count, _carried(each.wargear))
            for each in unit.models
            if each.name
        ),
        wargear=(*_carried(unit.wargear), *unknown),
        wargear_checked=unit.wargear_checked,
        enhancement=enhancement.name if enhancement else None,
        enhancement_id=enhancement.rule.id if enhancement and enhancement.rule else None,
        choices=tuple(unit.contents.choices),
        warlord=unit.contents.warlord,
        attached_to=unit.bodyguard.name if unit.bodyguard else None,
        bodyguard_index=judge.army.units.index(unit.bodyguard) if unit.bodyguard else None,
        points=unit.points,
        stated_points=unit.written.points,
        rules=rules_reaching(judge, unit),
    )


def _model_name(name: str) -> str:
    return capwords(name) if name.isupper() else name


def _carried(wargear: Wargear) -> tuple[Carried, ...]:
    return tuple(Carried(gear.name, count, gear.weapons) for gear, count in sorted(wargear.items()) if count)
