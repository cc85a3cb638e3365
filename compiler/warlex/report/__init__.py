"""Views of a corpus for people: in the terminal, in Markdown and as web pages."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from warlex.workers import Workers

if TYPE_CHECKING:
    from warlex.store import Corpus


def write_reports(
    corpus: "Corpus", folder: Path, workers: Workers | None = None, cached: Mapping[str, str] | None = None
) -> None:
    """Write the standing reports of a corpus, and their index page, into `folder`.

    `cached` has the name in the cache of each snapshot that is there. The reports on those are cached too.
    """
    # Imported here so that the terminal views do not load Jinja.
    from warlex.report.site import write_site

    write_site(corpus, folder, workers or Workers(), cached or {})
