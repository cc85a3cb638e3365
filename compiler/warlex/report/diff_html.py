"""A diff as one web page that needs no other file."""

from collections import Counter
from dataclasses import dataclass

from warlex.diff import Change, Diff
from warlex.diff.describe import kind_title, subject
from warlex.diff.edits import stretches
from warlex.diff.prices import LATER_UNITS
from warlex.report.diff_anchors import owner_anchors
from warlex.report.outline import mechanics, sections, tally, unit_title
from warlex.report.page import render_page
from warlex.report.wording import CHANGE_TITLES, caveats, credit, headline, sharers, side_by_side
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


def diff_html(diff: Diff, index: str | None = None) -> str:
    """The page. `index` is the address of the list of reports, if there is one."""
    anchors = _anchors(diff)
    return render_page(
        "diff.html",
        diff=diff,
        credit=credit(*diff.snapshots),
        index=index,
        tally=tally(diff.changes),
        mechanics=mechanics(diff),
        sections=sections(diff),
        moves=largest_moves(diff),
        kinds={change.kind: kind_title(change.kind) for change in diff.changes},
        caveats=caveats(diff),
        change_titles=CHANGE_TITLES,
        paired_by=_PAIRED_BY,
        anchor=lambda change: anchors[id(change)],
        owners={owner.key: owner for owner in diff.owners},
        owner_anchors=owner_anchors,
        headline=headline,
        sharers=sharers,
        side_by_side=side_by_side,
        slug=slug,
        stretches=stretches,
        subject=subject,
        unit_title=unit_title,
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


def _anchors(diff: Diff) -> dict[int, str]:
    """An anchor for each change, made of its record's id so that a link outlives a new compile."""
    used: Counter[str] = Counter()
    anchors = {}
    for change in diff.changes:
        record = change.new_id or change.old_id or ""
        name = slug(f"mechanic {change.name}" if change.kind == "parameter" else record)
        used[name] += 1
        anchors[id(change)] = name if used[name] == 1 else f"{name}--{used[name]}"
    return anchors
