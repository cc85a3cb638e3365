"""Bytes to text."""

import re
from typing import NamedTuple

from charset_normalizer import from_bytes

# English in UTF-16 always has zero bytes, and no other text does. Offered both groups at once, the library
# takes some damaged UTF-8 for Chinese in UTF-16.
_WIDE = dict.fromkeys(("utf_16", "utf_16_le", "utf_16_be"), "UTF-16")
# Latin-1 serves for a mix of the other two, since UTF-8 has bytes that Windows-1252 lacks.
_NARROW = {"utf_8": "UTF-8", "cp1252": "Windows-1252", "latin_1": "Windows-1252"}
# ftfy takes a quarter of a second a megabyte, and has nothing to mend in text without one of these.
_MAY_BE_GARBLED = re.compile("[\x80-\x9f\xc2-\xf4](?:(?<=[\x80-\x9f])|[^\0-\x7f])")
_NO_CHARACTER = re.compile("[\0-\x06\x81\x8d\x8f\x90\x9d]")
_WORD = re.compile("[A-Za-z]{3}")
_NOT_TEXT = "it is a binary file, or text that is not UTF-8; if it is text, save it as UTF-8"


class NotTextError(Exception):
    """Bytes that hold no whole text. The message is the cause."""


class Decoded(NamedTuple):
    text: str
    encoding: str
    # Whether some of it had been read in a wrong encoding and saved again.
    was_garbled: bool


def decode(data: bytes) -> Decoded:
    """Text in UTF-8, UTF-16 or Windows-1252, with or without a byte order mark."""
    encodings = _WIDE if b"\0" in data else _NARROW
    matches = from_bytes(
        data, cp_isolation=list(encodings), threshold=float("inf"), preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    encoding = None if match is None else encodings.get(match.encoding, "UTF-8")
    if encoding != "UTF-8" and _ends_inside_a_character(data):
        raise NotTextError("it is truncated: it ends in the middle of a character")
    read = text = str(match or "")
    if not text.isascii() and _MAY_BE_GARBLED.search(text):
        from ftfy import fix_encoding

        text = fix_encoding(text)
    if encoding and not text.strip():
        raise NotTextError("the file is empty")
    # Nearly any bytes can be read in some encoding, so that alone does not make them text.
    is_noise = encoding == "UTF-16" and not _WORD.search(text)
    if not encoding or is_noise or (encoding != "UTF-8" and _NO_CHARACTER.search(text)):
        raise NotTextError(_NOT_TEXT)
    return Decoded(text.removeprefix("\ufeff"), encoding, text != read)


def _ends_inside_a_character(data: bytes) -> bool:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return len(data) % 2 == 1
    try:
        data.decode()
    except UnicodeDecodeError as error:
        # After nothing but ASCII, the last byte is as likely a letter of Windows-1252.
        return error.reason == "unexpected end of data" and not data[: error.start].isascii()
    return False
