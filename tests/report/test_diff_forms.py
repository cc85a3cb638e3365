from types import SimpleNamespace

import pytest
from markdown_it import MarkdownIt

from tests.diff.invented import FACTION, datasheet, detachment, price, rule, snapshot
from warlex import diff_snapshots
from warlex.model.records import Link
from warlex.report.diff_anchors import owner_anchor
from warlex.report.diff_html import diff_html, largest_moves
from warlex.report.diff_markdown import diff_markdown
from warlex.report.diff_outline import sections
from warlex.report.diff_text import diff_text
from warlex.report.site import standing_pairs


def as_text(diff):
    return "\n".join(line.plain for line in diff_text(diff))


def repriced(*steps):
    """A diff in which each (name, step) is a datasheet whose price moves."""
    old = snapshot(*(datasheet(name) for name, _ in steps))
    return diff_snapshots(old, snapshot(*(datasheet(name, prices=(price(90 + n),)) for name, n in steps)))


@pytest.mark.parametrize("form", [as_text, diff_markdown, diff_html])
def test_a_stale_source_is_only_called_the_same_in_these_snapshots(form):
    old = snapshot(datasheet(), date="2026-01-05")
    report = form(diff_snapshots(old, snapshot(datasheet(), edition="11e", date="2026-08-09")))
    for fact in ("same in these snapshots", "2026-01-05", "2026-08-09", old.sources[0].sha256[:12]):
        assert fact in report
    assert "unchanged" not in report.lower()
    assert "Powered by Wahapedia" in report


def test_a_name_stays_text_in_markdown():
    name = "<b>*Mob*</b> [x](y) `z` | &amp;"
    html = MarkdownIt().render(diff_markdown(repriced((name, 5))))
    assert "<h3>&lt;b&gt;*Mob*&lt;/b&gt; [x](y) `z` | &amp;amp;</h3>" in html


def test_a_name_stays_text_in_the_terminal():
    report = as_text(repriced(("[red]Mob\x1b[2J", 5)))
    assert "[red]Mob" in report
    assert "\x1b" not in report


def test_the_terminal_colours_a_verdict():
    (line,) = (line for line in diff_text(repriced(("Mob", 5))) if "90 -> 95" in line.plain)
    assert (line.plain[line.spans[-1].start :], line.spans[-1].style) == (" (worse)", "red")


def test_the_chart_runs_from_the_largest_rise_to_the_largest_fall():
    moves = largest_moves(repriced(*((f"Mob {n + 20}", n) for n in range(-12, 13))))
    assert [move.step for move in moves] == [*range(12, 4, -1), *range(-5, -13, -1)]


def test_the_standing_reports_are_across_editions_and_within_each():
    dates = [("11e", "2026-07-01"), ("10e", "2026-01-01"), ("10e", None), ("10e", "2024-01-01")]
    snapshots = [
        SimpleNamespace(id=f"{edition}-{date}", edition=edition, date=date) for edition, date in dates
    ]
    assert standing_pairs(snapshots) == [
        ("10e-2026-01-01", "11e-2026-07-01"),
        ("10e-2024-01-01", "10e-2026-01-01"),
    ]
    assert standing_pairs(snapshots[:1]) == []


def test_every_datasheet_has_an_anchor_made_of_its_id_on_each_side():
    old = snapshot(datasheet("Iron Host Walker"), datasheet("Mob"), datasheet("Old Guard", legends=True))
    new = snapshot(datasheet("Walker", prices=(price(95),)), datasheet("Mob"))
    page = diff_html(diff_snapshots(old, new))
    for side, record in (("old", old), ("new", new)):
        assert [page.count(f'id="{owner_anchor(each.id, side)}"') for each in record.datasheets] == [1] * len(
            record.datasheets
        )


def test_a_shared_army_rule_is_under_each_army_that_has_it():
    def army(text):
        oaths = [rule("Oath", text, kind="army_rule", faction=name) for name in (FACTION, "Orks")]
        return snapshot(*oaths, datasheet("Mob", "Orks", army_rules=(Link(name="Oath", id=oaths[1].id),)))

    diff = diff_snapshots(army("It hums for 3 hours."), army("It hums for 4 hours."))
    assert [change.faction for change in diff.changes] == ["Orks"]
    assert [(each.faction, each.units[0].title) for each in sections(diff)] == [
        (FACTION, "Army rules"),
        ("Orks", "Army rules"),
    ]


@pytest.mark.parametrize("form", [as_text, diff_markdown, diff_html])
def test_each_form_has_detachment_points_gaps_and_a_new_units_profiles(form):
    old = snapshot(detachment(), datasheet(prices=None))
    new = snapshot(detachment(detachment_points=2), datasheet(), datasheet("Hounds"), edition="11e")
    report = form(diff_snapshots(old, new))
    for fact in ("1 detachment at 2 points", "Not compared: its points", "T 4, Sv 3+", "S 4, AP 0"):
        assert fact in report
