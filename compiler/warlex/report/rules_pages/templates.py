"""Fills the templates of the rules pages.

A page's template must define no macro of its own. One would keep the page's values, and so a whole snapshot,
in a reference cycle while the compile has the collector turned off.
"""

from functools import cache

from jinja2 import Environment

from warlex.diff.describe import kind_title
from warlex.report.diff_anchors import owner_anchor
from warlex.report.page import new_environment
from warlex.report.rules_pages.cards import cards_html
from warlex.report.rules_pages.fragments import keywords_html, links_html, places_html, weapons_html
from warlex.report.stat_tables import model_cells, price_table, save_title
from warlex.report.wording import counted
from warlex.text.normalise import without_controls


def render_rules_page(template: str, **values: object) -> str:
    return without_controls(_environment().get_template(f"rules/{template}").render(values))


def load_rules_templates() -> None:
    for name in _environment().list_templates(filter_func=lambda name: name.startswith(("rules/", "base.h"))):
        _environment().get_template(name)


@cache
def _environment() -> Environment:
    environment = new_environment()
    # Jinja calls a filter much more quickly than a function.
    environment.filters.update(
        cards=cards_html,
        counted=counted,
        keywords=keywords_html,
        kind_title=kind_title,
        links=links_html,
        model_cells=model_cells,
        owner_anchor=owner_anchor,
        places=places_html,
        price_table=price_table,
        save_title=save_title,
        weapons=weapons_html,
        plural_title=_plural_title,
    )
    return environment


def _plural_title(kind: str) -> str:
    return counted(2, kind_title(kind)).removeprefix("2 ").capitalize()
