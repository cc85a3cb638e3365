"""A diff as one web page that needs no other file."""

from dataclasses import dataclass

from markupsafe import Markup, escape

from warlex.diff import Change, Diff, FieldChange
from warlex.diff.changes import CORE
from warlex.diff.core_rules import beside_passages
from warlex.diff.describe import kind_title, subject
from warlex.diff.edits import compare_words
from warlex.diff.fields import INCOMPARABLE_MEANING, UNKNOWN_MEANING
from warlex.diff.prices import LATER_UNITS
from warlex.diff.words import text_likeness
from warlex.model.parameters import parameter_title
from warlex.report.diff_anchors import Anchors
from warlex.report.diff_outline import (
    Section,
    Unit,
    detachments_by_cost,
    mechanics,
    owner_title,
    sections,
    tally,
)
from warlex.report.page import render_page
from warlex.report.rules_pages import RuleAddresses
from warlex.report.wording import (
    CHANGE_TITLES,
    army_findings,
    army_headline,
    arrows,
    caveats,
    counted,
    credit,
    detachment_points_line,
    headline,
    sharers,
    side_by_side,
)
from warlex.text.normalise import slug

_MOVES_EACH_WAY = 8
_PAIRED_BY = {
    "id": "by id",
    "spelling": "by the spelling of the name",
    "erratum": "by an erratum that declares them the same",
    "words": "by their equal words",
    "meaning": "by their equal meaning",
    "near_name": "by a near name and near contents",
    "contents": "by their contents",
    "only_one": "as the only one of their kind",
    "topic": "by their topic",
}


@dataclass(frozen=True)
class Move:
    """The largest step in what an army's first unit of one datasheet costs."""

    change: Change
    what: str
    old: int
    new: int

    @property
    def step(self) -> int:
        return self.new - self.old


def diff_html(diff: Diff, index: str | None = None, addresses: RuleAddresses | None = None) -> str:
    """The page. `index` is the address of the list of reports, and `addresses` those of the rules pages."""
    factions = sections(diff)
    listed = _with_mechanics(factions, mechanics(diff))
    shown = {unit.owner for section in listed for unit in (*section.units, *section.reworded)}
    return render_page(
        "diff.html",
        diff=diff,
        credit=credit(*diff.snapshots),
        army_headline=arrows(army_headline(diff.army)) if diff.army else None,
        army_findings=army_findings(diff.army) if diff.army else [],
        index=index,
        addresses=addresses,
        tally=tally(diff.changes),
        mechanics=mechanics(diff),
        costs=detachments_by_cost(diff),
        sections=factions,
        listed=listed,
        unlisted=[owner for owner in diff.owners if owner not in shown],
        moves=largest_moves(diff),
        kinds={change.kind: _kind_title(change.kind) for change in diff.changes},
        caveats=caveats(diff),
        change_titles=CHANGE_TITLES,
        paired_by=_PAIRED_BY,
        why_unknown=_why_unknown,
        anchors=Anchors(diff.changes),
        counted=counted,
        detachment_points_line=detachment_points_line,
        gist_of=_gist,
        headline=headline,
        listed_fields=_listed_fields,
        marked_words=_marked_words,
        owner_title=owner_title,
        sharers=sharers,
        side_by_side=side_by_side,
        slug=slug,
        title=_title,
    )


def largest_moves(diff: Diff) -> list[Move]:
    """The datasheets whose price rose most, and then those whose price fell most."""
    moves = []
    for change in diff.changes:
        own = [
            Move(change, field.path.removeprefix("points[").removesuffix("]"), field.old, field.new)
            for field in change.fields
            if field.path.startswith("points[") and LATER_UNITS not in field.path
            if isinstance(field.old, int) and isinstance(field.new, int)
        ]
        if own:
            moves.append(max(own, key=lambda move: abs(move.step)))
    moves.sort(key=lambda move: -move.step)
    rises, falls = [move for move in moves if move.step > 0], [move for move in moves if move.step < 0]
    return rises[:_MOVES_EACH_WAY] + falls[-_MOVES_EACH_WAY:]


def _with_mechanics(factions: list[Section], rows: list[Change]) -> list[Section]:
    """The sections with the mechanics at the head of the core rules, where the search can find them."""
    if not rows:
        return factions
    core = next((each for each in factions if each.faction == CORE), Section(CORE, [], [], tally(())))
    counts = {change: count + core.tally[change] for change, count in tally(rows).items()}
    whole = Section(CORE, [Unit("Core mechanics", None, rows), *core.units], core.reworded, counts)
    return [whole, *(each for each in factions if each is not core)]


def _kind_title(kind: str) -> str:
    return "core mechanic" if kind == "parameter" else kind_title(kind)


def _title(change: Change) -> str:
    return parameter_title(change.name or "") if change.kind == "parameter" else subject(change)


def _gist(change: Change) -> str:
    """The summary without its subject, where the fields, passages and text would not say as much."""
    is_lone = change.change in ("added", "removed")
    if change.kind == "core_rule":
        wanted = not is_lone
    else:
        is_lone_owner = is_lone and change.kind in ("datasheet", "detachment")
        wanted = change.kind == "parameter" or is_lone_owner or bool(change.passages)
    gist = change.summary.removeprefix(f"{_title(change)}: ") if wanted else ""
    if gist and change.passages:
        gist = beside_passages(gist)
    return gist[:1].upper() + gist[1:]


def _why_unknown(change: Change) -> str:
    return INCOMPARABLE_MEANING if INCOMPARABLE_MEANING in change.summary else UNKNOWN_MEANING


def _listed_fields(change: Change) -> list[FieldChange]:
    """The fields that neither the gist nor a passage repeats."""
    gist = _gist(change) if change.fields else ""
    own = (each for each in change.fields if change.kind != "parameter" and each.summary not in gist)
    quoted = [passage.summary for passage in change.passages]
    return list({each.summary: each for each in own if not any(q in each.summary for q in quoted)}.values())


def _marked_words(old: str, new: str) -> tuple[str, str]:
    """A rewritten text gets no marks, since the words that happen to survive would only distract."""
    if text_likeness(old, new) < 0.5:
        return old, new
    runs = compare_words(old, new)
    return (
        Markup("".join(_marked(run.old, "del") if run.edited else escape(run.old) for run in runs)),
        Markup("".join(_marked(run.new, "ins") if run.edited else escape(run.new) for run in runs)),
    )


def _marked(text: str, tag: str) -> str:
    words = text.rstrip()
    return f"<{tag}>{escape(words)}</{tag}>{text[len(words) :]}" if words else text
