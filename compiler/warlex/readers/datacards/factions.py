"""A faction file: its datasheets, detachments, stratagems, enhancements and rules."""

import re
from collections.abc import Sequence
from dataclasses import replace

from warlex.model.base import Mode, RuleKind
from warlex.model.factions import chapter_name, faction_name
from warlex.model.raw import RawDetachment, RawRule
from warlex.readers.conventions import joined, make_rule
from warlex.readers.datacards.datasheets import lost_ending, read_datasheet, tagged_name
from warlex.readers.datacards.document import Document, Node
from warlex.readers.datacards.markdown import prose, to_html
from warlex.readers.markup import Prose, markup_text
from warlex.text.diagnostics import Diagnostic
from warlex.text.losses import Loss

_BLOCKS = ("when", "trigger", "target", "effect", "restrictions")
# In the export's words.
_TURNS = {"your": "Your turn", "opponents": "Opponent’s turn", "either": "Either player’s turn"}
_PHASES = ("any", "command", "movement", "shooting", "charge", "fight")
_IN_ITALICS = re.compile(r"\*[^*].*[^*]\*\.?|<i>.*</i>")
_SAYS_BEARER = re.compile(r"[^.]*\bonly\b")
# The heading of a section that hands out keywords, or a sentence that does.
_KEYWORDS = re.compile(r"(?im)^keywords$|\b(?:gains?|has|have) the [^.]* keyword")
_UPGRADE = " (Upgrade)"


class FactionFile:
    """What one file holds. A chapter has a file of its own, whose parent is Space Marines."""

    def __init__(self, document: Document) -> None:
        root = document.root
        self.document = document
        self.name = root.name
        self.faction = faction_name(root["parent_name"].text or root.name)
        self.mode: Mode = "combat_patrol" if root["isCombatPatrol"] else "standard"
        entries = document.entries
        self.datasheets = entries(
            root["datasheets"], lambda node: read_datasheet(node, self.faction, self.mode)
        )
        self.detachments = entries(root["detachments"], self._detachment)
        self.rules = entries(root["rules"]["army"], lambda node: self._rule("army_rule", node, None))
        for group in root["rules"]["detachment"]:
            self.rules += self._detachment_rules(group)
        self.rules += entries(root["stratagems"], lambda node: read_stratagem(node, self.faction, self.mode))
        self.rules += entries(root["enhancements"], self._enhancement)

    def _detachment(self, node: Node) -> RawDetachment:
        dispositions = node["forceDisposition"]
        listed = list(dispositions) if isinstance(dispositions.value, list) else [dispositions]
        return RawDetachment(
            name=node.name,
            faction=self.faction,
            subfaction=chapter_name([node["faction"].text or self.name]),
            mode=self.mode,
            detachment_points=node["detachmentPoints"].text,
            chapter_points=tuple(
                (other["faction"].text or "", other["detachmentPoints"].text or "")
                for other in node["detachmentPointsOverrides"]
            ),
            force_dispositions=tuple(
                dict.fromkeys(one.name for one in (*listed, *node["forceDispositions"]) if one)
            ),
            external_id=node["id"].text,
            place=node.place,
        )

    def _detachment_rules(self, group: Node) -> list[RawRule]:
        name = group["detachment"].text
        parts = [part for rule in group["rules"] for part in rule["rules"]]
        texts = [prose(part[field].english).text for part in parts for field in ("title", "text")]
        gives_keywords = any(
            _KEYWORDS.search(text) for text in (*texts, *(r["name"].english for r in group["rules"]))
        )
        known = {keyword.keyword.upper() for sheet in self.datasheets for keyword in sheet.keywords or ()}
        own = {(name or "").upper()} - known - {""}
        ungiven = () if gives_keywords else ("(see Keywords)", *(f"{keyword} " for keyword in own))
        return self.document.entries(
            group["rules"], lambda node: self._rule("detachment_rule", node, name, ungiven)
        )

    def _rule(
        self, kind: RuleKind, node: Node, detachment: str | None, ungiven: Sequence[str] = ()
    ) -> RawRule:
        """A rule made of parts: paragraphs, headings, titled boxes and pictures."""
        parts = sorted(node["rules"], key=lambda part: (part["order"].text or "").zfill(4))
        texts, lost = [], []
        for part in parts:
            # Only a box shows its title.
            titles = () if part["type"].text == "text" else (part["title"].text, part["subTitle"].text)
            title = " ".join(filter(None, titles))
            text = "" if part["text"].text == "-" else part["text"].english
            texts += [prose(title), _box_prose(text) if title else prose(text)]
            if not text:
                lost.append(title or f"its {part['type'].text or 'part'}")
                texts.append(
                    Prose("", losses=(Loss(0, "picture" if part["type"].text == "image" else "text"),))
                )
        if line := _line_that_needs_keywords(joined(texts).text, ungiven):
            lost.append("its Keywords section")
            texts.insert(0, Prose("", losses=(Loss(line, "section", "keywords"),)))
        words = joined(texts)
        message = f"{node.name} is incomplete: the file has no text for {', '.join(dict.fromkeys(lost))}"
        return make_rule(
            kind,
            tagged_name(node),
            words,
            node.place,
            mode=self.mode,
            faction=self.faction,
            detachment=detachment,
            incomplete=bool(lost) or not parts,
            losses=words.losses,
            diagnostics=(node.diagnostic("missing_text", message),) if lost else (),
        )

    def _enhancement(self, node: Node) -> RawRule:
        name, words = tagged_name(node), prose(node["description"].english)
        lost = lost_ending(node, words)
        return make_rule(
            "enhancement",
            name.replace(_UPGRADE, ""),
            words,
            node.place,
            points=node["cost"].text,
            label="Upgrade" if _UPGRADE in name or node["equipableByNonCharacter"] else None,
            incomplete=bool(lost) or not words.text,
            diagnostics=(*lost, *_unstated_bearer(node, words)),
            **_common_fields(node, self.faction, self.mode),
        )


def read_stratagem(node: Node, faction: str | None, mode: Mode) -> RawRule:
    blocks = (f"{block.upper()}: {to_html(node[block].english)}" for block in _BLOCKS if node[block].text)
    turn = node["turn"].text
    return make_rule(
        "stratagem",
        node.name,
        markup_text("<br>".join(blocks)),
        node.place,
        cp=node["cost"].text,
        category=node["type"].text,
        turn=_TURNS.get(turn or "", turn),
        phase=_phase([phase.text or "" for phase in node["phase"]]),
        incomplete=not node["effect"].text,
        **_common_fields(node, faction, mode),
    )


def _common_fields(node: Node, faction: str | None, mode: Mode) -> dict[str, str | None]:
    return {
        "mode": mode,
        "faction": faction,
        "detachment": node["detachment"].text if faction else None,
        "flavour": prose(node["fluff"].english).text,
        "external_id": node["id"].text,
    }


def _unstated_bearer(node: Node, words: Prose) -> tuple[Diagnostic, ...]:
    """An enhancement's `keywords` only repeat its first sentence, unless the text has lost that sentence."""
    keywords = ", ".join(filter(None, (keyword.text for keyword in node["keywords"])))
    if not keywords or _SAYS_BEARER.match(words.text):
        return ()
    message = f"the text of {node.name} does not say who can take it; the file gives the keywords {keywords}"
    return (node.diagnostic("bearer_not_in_text", message),)


def _line_that_needs_keywords(text: str, ungiven: Sequence[str]) -> int | None:
    """The first line, counted from 1, that points to a Keywords section or uses a keyword that none gives."""
    lines = enumerate(text.splitlines(), 1)
    return next((number for number, line in lines if any(words in line for words in ungiven)), None)


def _box_prose(text: str) -> Prose:
    """A titled box can open with a paragraph of flavour text, in italics."""
    opening, _, rest = text.strip().partition("\n")
    if rest and _IN_ITALICS.fullmatch(opening.strip()):
        return replace(prose(rest), flavour=prose(opening).text)
    return prose(text)


def _phase(phases: list[str]) -> str | None:
    in_order = sorted(phases, key=lambda phase: _PHASES.index(phase) if phase in _PHASES else len(_PHASES))
    return f"{' or '.join(map(str.capitalize, in_order))} phase" if phases else None
