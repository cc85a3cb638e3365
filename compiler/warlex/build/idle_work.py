"""What a process can do while it waits for another, and would otherwise do later."""

from pathlib import Path

from warlex import cache, export
from warlex.cache import archives
from warlex.lower.language import load_languages
from warlex.model.records import DatasheetRecord, RuleRecord


def get_ready() -> None:
    """Builds what a worker's first rules, modifiers and pages would wait for."""
    load_languages()
    RuleRecord.model_rebuild()
    DatasheetRecord.model_rebuild()
    get_ready_for_reports()


def get_ready_for_reports() -> None:
    # Imported here, since Jinja is slow to load.
    from warlex.report.site import load_templates

    load_templates()


def write_schema(draft: Path, on_disk: bool) -> None:
    """It depends only on the code, so the cache usually has it."""
    name = cache.result_name("schema") if on_disk else None
    if name is None or archives.restore(name, draft) is None:
        paths = export.write_schema(draft)
        if name:
            archives.keep(name, b"", draft, paths)
