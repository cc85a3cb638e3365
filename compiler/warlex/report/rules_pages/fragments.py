"""The pieces of HTML that a snapshot has tens of thousands of. A template would take three times as long."""

from collections.abc import Iterable

from markupsafe import Markup, escape

from warlex.model.base import Place
from warlex.model.records import Keyword, WeaponRecord, Wording
from warlex.report.stat_tables import weapon_cells
from warlex.report.wording import place_title
from warlex.text.memory import remembered

_HASH_SHOWN = 12


def places_html(places: Iterable[Place]) -> Markup:
    return Markup("".join(_place(place, escape(place_title(place))) for place in places))


def source_html(rule_id: str, wording: Wording, ir_json: str | None) -> Markup:
    """The fold under a wording, with its status, its places and its IR."""
    status, titles = _repeated(wording.status), [escape(place_title(place)) for place in wording.provenance]
    # JSON that cannot end the script element that holds it.
    ir = ir_json and ir_json.replace("<", r"\u003c")
    script = f'<script type="application/json">{ir}</script>' if ir else ""
    places = "".join(map(_place, wording.provenance, titles))
    return Markup(
        f'<details class="inside"><summary><span class="badge {status}">{status}</span> '
        f'<span class="source">{titles[0] if titles else ""}</span> '
        f'<span class="opener">{"IR" if ir else "Source"}</span></summary>\n'
        f'{script}<div class="trace"><p><code>{escape(rule_id)}</code></p>{places}</div></details>'
    )


def weapon_cells_html(weapon: WeaponRecord) -> Markup:
    return Markup(f"<td>{'</td><td>'.join(map(_repeated, weapon_cells(weapon).values()))}</td>")


def keywords_html(keywords: Iterable[Keyword], of_faction: bool) -> Markup:
    shown = (
        _keyword(each.keyword, each.model, *each.only_in)
        for each in keywords
        if each.is_faction == of_faction
    )
    return Markup(", ".join(shown))


@remembered(1 << 12)
def _keyword(name: str, *limits: str | None) -> str:
    only = ", ".join(filter(None, limits))
    return f'{escape(name)} <span class="soft">({escape(only)} only)</span>' if only else str(escape(name))


def _place(place: Place, title: Markup) -> str:
    locator = f" <code>{escape(place.locator)}</code>" if place.locator and place.first_line else ""
    return f"<p>{title}{locator}, SHA-256 <code>{_repeated(place.sha256[:_HASH_SHOWN])}</code></p>\n"


@remembered(1 << 12)
def _repeated(text: str) -> str:
    return str(escape(text))
