"""Reads Wahapedia's pages as plain text: a datasheet with its tooltips, or stratagems and rules alone."""

from warlex.model.raw import Reading
from warlex.readers.files import InputFile
from warlex.readers.pages.page import Page
from warlex.readers.pages.reading import read_page
from warlex.readers.pages.recognise import is_page_text
from warlex.text.diagnostics import InputError


def claims(file: InputFile) -> bool:
    try:
        return is_page_text(file.text)
    except InputError:
        return False


def read(file: InputFile) -> Reading:
    return read_page(Page(file))
