"""Pages that a browser saved as one file, in the form of an e-mail (.mhtml or .mht)."""

import re
from email import message_from_bytes

# A block of headers, one of which says that the parts are a page and what it shows.
_HEADERS = re.compile(rb"(?i)(?:(?:[\w-]+:|[ \t])[^\n]*\n){0,40}content-type:\s*multipart/related")


def unwrap_page(data: bytes) -> bytes:
    """The HTML of an MHTML file. Any other file is returned as it is."""
    if not _HEADERS.match(data, 0, 8192):
        return data
    # The page comes before its frames.
    page = next((p for p in message_from_bytes(data).walk() if p.get_content_type() == "text/html"), None)
    html = page.get_payload(decode=True) if page is not None else None
    return html if isinstance(html, bytes) else data
