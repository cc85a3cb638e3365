"""The ways in which editors and systems save any text file."""

import re

ANY_TEXT = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "straight quotes": lambda text: re.sub("[‘’]", "'", text),
    "hyphens": lambda text: text.replace("–", "-"),
    "blank lines and trailing spaces": lambda text: "\n" + text.replace("\n", "  \n\n"),
}
