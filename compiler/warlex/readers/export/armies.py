"""The factions and detachments to which rows belong."""

from collections import Counter

from warlex.model.base import Mode
from warlex.model.factions import FACTION_CODES, faction_name
from warlex.model.raw import RawDetachment
from warlex.readers.export.folder import Folder
from warlex.readers.export.table import Row, by_id, by_owner, cells_of, distinct
from warlex.text.normalise import fold

MODES: dict[str, Mode] = {
    "boarding actions": "boarding_actions",
    "combat patrol": "combat_patrol",
    "challenger": "mission",
}
# The export files the manoeuvres that an army rule grants under a detachment of this name.
_NO_DETACHMENT = "army rules"


class Armies:
    """Answers which faction, detachment and mode a row is of."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        listed = by_id(folder.get("Factions")).values()
        self.factions = {row["id"]: faction_name(row.text("name") or "") for row in listed}
        self._codes = {fold(code): code for code in (*FACTION_CODES, *self.factions)}
        self._detachments = by_id(folder.get("Detachments"))
        self._modes = {self._key(row, "name"): self._listed_mode(row) for row in self._detachments.values()}
        self._unlisted: set[str] = set()
        if not folder.get("Detachments"):
            self._infer_modes()

    def faction(self, row: Row) -> str | None:
        code = self._codes.get(fold(row["faction_id"]), row["faction_id"])
        if not code or code in self.factions:
            return self.factions.get(code)
        name = FACTION_CODES.get(code, code)
        if code not in self._unlisted and (code not in FACTION_CODES or self._folder.get("Factions")):
            self._unlisted.add(code)
            row.remark("unknown_faction", f"no faction is listed with the id {code}; it is called {name}")
        return name

    def detachment(self, row: Row) -> str | None:
        listed = self._detachments.get(row.key("detachment_id"))
        name = listed.text("name") if listed else row.text("detachment")
        return None if fold(name or "") == _NO_DETACHMENT else name

    def mode(self, row: Row) -> Mode:
        if listed := self._detachments.get(row.key("detachment_id")):
            return MODES.get(fold(listed["type"]), "standard")
        return self._modes.get(self._key(row, "detachment"), "standard")

    def detachments(self) -> tuple[RawDetachment, ...]:
        table = self._folder.get("Detachments_chapter_dp")
        chapters = by_owner(table, "detachment_id", self._detachments, "detachment")
        found = (self._detachment(row, chapters.get(key, [])) for key, row in self._detachments.items())
        return tuple(filter(None, found))

    def _detachment(self, row: Row, chapters: list[Row]) -> RawDetachment | None:
        faction = self.faction(row)
        if faction is None:
            for left_out in (row, *chapters):
                left_out.report("empty_row", f"the detachment {row['name']} has no faction")
            return None
        legend = row.prose("legend")
        points = distinct(chapters, cells_of("keyword", "dp"))
        return RawDetachment(
            name=row.text("name") or "",
            faction=faction,
            mode=MODES.get(fold(row["type"]), "standard"),
            detachment_points=row.text("dp"),
            chapter_points=tuple((chapter.text("keyword") or "", chapter["dp"]) for chapter in points),
            force_dispositions=tuple(
                filter(None, map(str.strip, (row.text("force_disposition") or "").split(",")))
            ),
            flavour="\n".join(filter(None, (legend.flavour, legend.text))) or None,
            external_id=row.external_id(),
            place=row.place(),
        )

    @staticmethod
    def _key(row: Row, column: str) -> tuple[str, str]:
        return fold(row["faction_id"]), fold(row[column])

    @staticmethod
    def _listed_mode(row: Row) -> Mode:
        if row["type"] and fold(row["type"]) not in MODES:
            row.remark("unknown_type", f"the detachment type {row['type']} is read as the standard game")
        return MODES.get(fold(row["type"]), "standard")

    def _infer_modes(self) -> None:
        """Without the table that says so, a Boarding Actions detachment shows by its shape.

        It has four stratagems, and enhancements that cost nothing.
        """
        stratagems, enhancements = self._folder.get("Stratagems"), self._folder.get("Enhancements")
        if not stratagems or not enhancements:
            return
        counts = Counter(self._key(row, "detachment") for row in stratagems.rows)
        priced = {self._key(row, "detachment") for row in enhancements.rows if row["cost"] not in ("", "0")}
        for row in enhancements.rows:
            key = self._key(row, "detachment")
            if counts[key] == 4 and key not in priced and key not in self._modes:
                self._modes[key] = "boarding_actions"
                row.remark(
                    "mode_inferred",
                    f"{row['detachment']} is taken for a Boarding Actions detachment: "
                    "it has four stratagems and free enhancements",
                )
