"""Ways to look into a reading of any format."""


def sheet(reading, name):
    return next(sheet for sheet in reading.datasheets if sheet.name == name)


def said(reading, code):
    return [diagnostic for diagnostic in reading.diagnostics if diagnostic.code == code]


def without_places(value):
    """A reading as plain data, less all that tells which bytes and lines it came from."""
    if hasattr(value, "model_dump"):
        value = value.model_dump()
    if isinstance(value, dict):
        return {k: without_places(v) for k, v in value.items() if k not in ("place", "sources", "line")}
    return [without_places(item) for item in value] if isinstance(value, tuple | list) else value
