"""Web pages: each is in the frame and styles of templates/base.html."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from warlex.report.wording import arrows, place_title, snapshot_title
from warlex.text.normalise import without_controls


class Written(NamedTuple):
    """Some pages, by their paths from the reports folder, and what other pages need to know of them."""

    paths: list[str]
    note: bytes


def render_page(template: str, **values: object) -> str:
    return without_controls(_environment().get_template(template).render(values))


def load_template(template: str) -> None:
    _environment().get_template(template)


def write_page(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


@cache
def _environment() -> Environment:
    return new_environment()


def new_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("warlex.report"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        arrows=arrows, number="{:,}".format, place_title=place_title, snapshot_title=snapshot_title
    )
    return environment
