"""The pieces of HTML that a snapshot has tens of thousands of. A template writes them more slowly."""

from collections.abc import Iterable, Sequence
from html import escape

from markupsafe import Markup

from warlex.diff.profiles import weapon_title
from warlex.model.base import Place
from warlex.model.records import Keyword, Link, WeaponRecord, Wording
from warlex.report.rules_pages.addresses import anchor
from warlex.report.rules_pages.contents import Faction
from warlex.report.stat_tables import link_limits, weapon_cells
from warlex.report.wording import place_title
from warlex.text.memory import remembered

_HASH_SHOWN = 12


def places_html(places: Iterable[Place]) -> Markup:
    return Markup("".join(_place(place, escape(place_title(place))) for place in places))


def source_html(rule_id: str, wording: Wording, ir_json: str | None) -> str:
    """The fold under a wording, with its status, its places and its IR."""
    status, titles = escaped(wording.status), [escape(place_title(place)) for place in wording.provenance]
    # JSON that cannot end the script element that holds it.
    ir = ir_json and ir_json.replace("<", r"\u003c")
    script = f'<script type="application/json">{ir}</script>' if ir else ""
    places = "".join(map(_place, wording.provenance, titles))
    return (
        f'<details class="inside"><summary><span class="badge {status}">{status}</span> '
        f'<span class="source">{titles[0] if titles else ""}</span> '
        f'<span class="opener">{"IR" if ir else "Source"}</span></summary>\n'
        f'{script}<div class="trace"><p><code>{escape(rule_id)}</code></p>{places}</div></details>'
    )


def weapons_html(weapons: Sequence[WeaponRecord], owner_id: str | None) -> Markup:
    """A table for each kind of weapon that there is."""
    tables = (
        f'<table class="weapons"><thead><tr><th>{kind} weapons</th><th>Range</th><th>A</th><th>{skill}</th>'
        f"<th>S</th><th>AP</th><th>D</th></tr></thead><tbody>\n{rows}</tbody></table>\n"
        for kind, skill in (("ranged", "BS"), ("melee", "WS"))
        if (rows := "".join([_weapon_row(each, owner_id) for each in weapons if each.kind == kind]))
    )
    return Markup("".join(tables))


def links_html(links: Iterable[Link], faction: Faction) -> list[Markup]:
    return [Markup(_link(link, link.id and faction.address(link.id))) for link in links]


def keywords_html(keywords: Iterable[Keyword], of_faction: bool) -> Markup:
    shown = (
        _keyword(each.keyword, each.model, *each.only_in)
        for each in keywords
        if each.is_faction == of_faction
    )
    return Markup(", ".join(shown))


def _weapon_row(weapon: WeaponRecord, owner_id: str | None) -> str:
    name = escaped(weapon_title(weapon))
    abilities = escaped(", ".join(map(str, weapon.abilities)))
    abilities = abilities and f' <span class="abilities">[{abilities}]</span>'
    cells = "</td><td>".join(map(escaped, weapon_cells(weapon).values()))
    own_anchor = escaped(anchor(weapon.id, owner_id))
    return f'<tr id="{own_anchor}"><th scope="row">{name}{abilities}</th><td>{cells}</td></tr>\n'


def _link(link: Link, address: str | None) -> str:
    name, limits = escaped(link.name), link_limits(link)
    name = f'<a href="{escaped(address)}">{name}</a>' if address else name
    return f'{name} <span class="soft">({escape(limits)})</span>' if limits else name


@remembered(1 << 12)
def _keyword(name: str, *limits: str | None) -> str:
    only = ", ".join(filter(None, limits))
    return f'{escape(name)} <span class="soft">({escape(only)} only)</span>' if only else escape(name)


def _place(place: Place, title: str) -> str:
    locator = f" <code>{escape(place.locator)}</code>" if place.locator and place.first_line else ""
    return f"<p>{title}{locator}, SHA-256 <code>{escaped(place.sha256[:_HASH_SHOWN])}</code></p>\n"


@remembered(1 << 13)
def escaped(text: str) -> str:
    """For short texts, most of which come again."""
    return escape(text)
