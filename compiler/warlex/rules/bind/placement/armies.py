"""Where a new sentence about mustering falls."""

from warlex.model import ir
from warlex.model.ir.armies import ChapterKeyword, DetachmentBan, FactionBan, SingleChapter
from warlex.model.ir.sorts import MUSTERING_STEPS
from warlex.rules.bind.site import Site

_BE_THE_WARLORD = ir.Action(verb="be", object=ir.Role(role="your_warlord"))
_INCLUDED_IN_THIS_WAY = ir.Action(verb="be_included", details=(ir.Manner(manner="in_this_way"),))


def army_faction_at_the_top(site: Site) -> int | None:
    """A paragraph that opens by asking which faction the army is starts afresh."""
    asks = isinstance(site.opener, ir.If) and ir.Named(name="army faction") in ir.walk(site.opener)
    return site.base if asks and site.starts_paragraph else None


def ban_on_the_army_at_the_top(site: Site) -> int | None:
    """Which faction or detachment can be chosen does not depend on what is then included."""
    bans = FactionBan | DetachmentBan | SingleChapter | ChapterKeyword
    return site.base if site.effects and all(isinstance(effect, bans) for effect in site.effects) else None


def warlord_whatever_is_included(site: Site) -> int | None:
    """A demand for a sort of Warlord holds whether or not the leave before it is taken up."""
    demands = [e for e in site.effects if isinstance(e, ir.Act) and e.action == _BE_THE_WARLORD]
    leave = site.deepest(ir.May) if demands and not site.scopes and not site.refers_back else None
    by_name = _INCLUDED_IN_THIS_WAY not in ir.walk(tuple(demands))
    return leave - 1 if leave and by_name and demands[0].modality == "must" else None


def allies_under_their_permission(site: Site) -> int | None:
    """What is said of units "included in this way" goes with the leave to include them."""
    return site.deepest(ir.May) if _INCLUDED_IN_THIS_WAY in ir.walk(tuple(site.effects)) else None


def next_step_of_mustering(site: Site) -> int | None:
    """After "when mustering your army, if…", a later step of it is on the same terms."""
    triggers = site.opener.triggers if isinstance(site.opener, ir.When) else ()
    a_step = any(timing.step in MUSTERING_STEPS for trigger in triggers for timing in trigger.timings)
    occasion = site.deepest(ir.When)
    mustering = occasion and ir.Action(verb="muster") in ir.walk(site.open[occasion].scope)
    return site.deepest(ir.If) if a_step and mustering and not site.starts_paragraph else None


ARMY_RULES = (
    army_faction_at_the_top,
    ban_on_the_army_at_the_top,
    warlord_whatever_is_included,
    allies_under_their_permission,
    next_step_of_mustering,
)
