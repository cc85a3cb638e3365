"""Views of a corpus for people: in the terminal, in Markdown and as web pages."""

from pathlib import Path
from typing import TYPE_CHECKING

from warlex.workers import Workers

if TYPE_CHECKING:
    from warlex.store import Corpus


def write_reports(corpus: "Corpus", folder: Path, workers: Workers | None = None) -> None:
    """Write the standing reports of a corpus, and their index page, into `folder`."""
    # Imported here so that the terminal views do not load Jinja.
    from warlex.report.site import write_site

    write_site(corpus, folder, workers or Workers())
