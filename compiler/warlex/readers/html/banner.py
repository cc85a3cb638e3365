"""The top of a datasheet card: its name, book and stat lines."""

import re
from dataclasses import dataclass

from bs4 import Tag

from warlex.model.raw import RawInvulnerable, RawModel
from warlex.readers.html.fragment import Fragment
from warlex.readers.html.page import Page
from warlex.readers.markup import Element
from warlex.text.normalise import fold, normalise, tidy

_STATS = 6


@dataclass(frozen=True)
class Banner:
    name: str
    book: str | None
    flavour: str | None
    models: tuple[RawModel, ...]


def read_banner(page: Page, element: Element) -> Banner:
    # The wounds at which a model is damaged are in its abilities too, and its icons are there twice.
    fragment = Fragment(
        page,
        element,
        without=("dsCharName", "dsCharInvulText", "dsCharDamagedVal", "dsIconsWide", "dsPicWide"),
    )
    base = _base_size(fragment, fragment.soup.find(class_="dsModelBase2"))
    profiles = fragment.soup.find_all(class_="dsProfileBaseWrap")
    models = [model for profile in profiles if (model := _model(fragment, profile, base))]
    banner = Banner(
        name=fragment.take(fragment.soup.select_one(".dsH2Header > div")) or _restyled_name(page, fragment),
        book=_title(fragment, "logo3"),
        flavour=normalise(_title(fragment, "picLegend") or "") or None,
        models=tuple(_share_last_save(models) if page.site.edition == "11e" else models),
    )
    fragment.rest()
    return banner


def _restyled_name(page: Page, fragment: Fragment) -> str:
    """Where the header has another class, the name is the first text that no stat line took."""
    tag = next((text.parent for text in fragment.soup.find_all(string=True) if text.strip()), None)
    if tag is None or tag.find(class_="dsProfileBaseWrap") or tag.find_previous(class_="dsProfileBaseWrap"):
        return ""
    line, name = fragment.place(tag).first_line, fragment.take(tag)
    page.warn("restyled_card", f"a card lacks the usual header; its first words give the name {name}", line)
    return name


def _share_last_save(models: list[RawModel]) -> list[RawModel]:
    """11th edition prints a save that every model has only once, below the last stat line."""
    if not models or any(model.invulnerable for model in models[:-1]):
        return models
    last = models[-1]
    if any(last.name and fold(last.name) in fold(save.note or "") for save in last.invulnerable or ()):
        return models
    return [model.model_copy(update={"invulnerable": last.invulnerable}) for model in models]


def _title(fragment: Fragment, name: str) -> str | None:
    icon = fragment.soup.find(class_=name)
    return tidy(re.sub("<[^<>]*>", " ", str(icon.get("title", "")))) or None if icon else None


def _base_size(fragment: Fragment, tag: Tag | None) -> str | None:
    comment = fragment.take(tag.find(class_="dsBaseSizeComment")) if tag else ""
    size = tidy(re.sub("[()⌀]", " ", fragment.take(tag)))
    return f"{size} ({comment})" if comment else size or None


def _model(fragment: Fragment, profile: Tag, base: str | None) -> RawModel | None:
    cells = profile.find_all(class_="dsCharValue")
    if len(cells) != _STATS:
        return None
    move, toughness, save, wounds, leadership, oc = (fragment.take(cell) or None for cell in cells)
    return RawModel(
        name=fragment.take(profile.find(class_="dsModelName")) or None,
        move=move,
        toughness=toughness,
        save=save,
        wounds=wounds,
        leadership=leadership,
        oc=oc,
        invulnerable=_invulnerable(fragment, profile),
        base_size=_base_size(fragment, profile.find(class_="dsModelBase")) or base,
        place=fragment.place(profile),
    )


def _invulnerable(fragment: Fragment, profile: Tag) -> tuple[RawInvulnerable, ...]:
    """The saves printed between a stat line and the next, each with the comment that follows it."""
    saves: list[RawInvulnerable] = []
    for tag in profile.find_all_next(class_=["dsProfileBaseWrap", "dsCharInvulValue", "dsInvulComment"]):
        if "dsProfileBaseWrap" in tag["class"]:
            break
        if "dsCharInvulValue" in tag["class"]:
            saves.append(RawInvulnerable(value=fragment.take(tag)))
        elif saves and (note := normalise(fragment.take(tag)).lstrip("* ")):
            saves[-1] = RawInvulnerable(
                value=saves[-1].value, note=" ".join(filter(None, (saves[-1].note, note)))
            )
    return tuple(saves)
