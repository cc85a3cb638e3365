"""Names that tell what a tooltip is, where its markup would have: page text shows no links or classes."""

from warlex.model.values import WEAPON_ABILITY_NAMES
from warlex.text.normalise import fold


def _folded(names: str) -> frozenset[str]:
    return frozenset(fold(name) for name in names.split(";"))


CORE_RULES = frozenset(map(fold, WEAPON_ABILITY_NAMES)) | _folded(
    """Advance Moves; Aircraft; Allocate Attack; Attached Units; Aura Abilities; Battle-shock;
    Below Half-strength; Benefit of Cover; Big Guns Never Tire; Characters; Charge Bonus;
    Charging with a Unit; Consolidate; Deadly Demise; Deep Strike; Desperate Escape Tests; Destroyed;
    Destroyed Transports; Determining Visibility; Disembark; Embark; Emergency Disembarkation;
    Engagement Range; Fall Back Moves; Feel No Pain; Fights First; Firing Deck; Flying;
    Gaining Command Points; Hit Roll; Hit Rolls; Hover; Infiltrators; Inflict Damage; Invulnerable Saves;
    Leader; Leadership Tests; Locked in Combat; Lone Operative; Model Fully Visible; Model Visible;
    Mortal Wounds; Normal Moves; Objective Markers; Out-of-Phase Rules; Persisting Effects; Pile In; Pivots;
    Psychic Weapons and Abilities; Re-rolls; Redeployments; Reinforcements; Remain Stationary; Roll-offs;
    Save Rolls; Saving Throw; Scouts; Select Warlord; Shoot Again; Starting Strength; Stealth;
    Strategic Reserves; Surge Moves; Transport Capacity; Unit Coherency; Unit Fully Visible; Unit Visible;
    Wound Roll; Wound Rolls"""
)
_VISIBILITY = _folded("Model Visible; Model Fully Visible; Unit Visible; Unit Fully Visible")
# Core rules that have tooltips of their own, and are also printed as part of another.
PARTS_OF_CORE_RULES = {
    "fall back moves": _folded("Desperate Escape Tests"),
    "determining visibility": _VISIBILITY,
    "visibility": _VISIBILITY,
}
# The headings under which the site's menus group datasheets.
BATTLEFIELD_ROLES = _folded(
    "Aircraft; Battleline; Characters; Dedicated Transports; Fortifications; Other; and; and others;"
)
BOARDING_ACTIONS_DETACHMENTS = _folded(
    """Arch-Contaminators; Baneslayer Strike; Biotide; Black Ship Guardians; Boarding Butchers;
    Boarding Strike; Boarding Swarm; Canoptek Harvesters; Champions of Chaos; Chosen Cabal; Cult Unveiled;
    Daemonic Incursion; Deranged Outcasts; Devoted Thralls; Dread Carnival; Electromartyrs;
    Embarked Regiment; Fateseekers; Genespawn Onslaught; Harbinger Cabal; Hearthfire Strike;
    Infernal Onslaught; Infernal Reavers; Infestation Swarm; Interdiction Team; Kabalite Corsairs;
    Kaptin Killers; Khaine’s Arrow; Kroot Raiding Party; Machine Cult; Painbringers; Pandaemoniac Inferno;
    Penitents and Pilgrims; Pilum Strike Team; Pious Protectors; Protector Host; Ramship Raiders;
    Response Clade; Rotten and Rusted; Shield of the Void; Ship-killer Cult; Skullsworn; Space Lane Raiders;
    Star-dancer Masque; Starfire Cadre; Sublime Strike; Tempestus Boarding Regiment; Terminator Assault;
    Tomb Ship Complement; Tyranid Attack; Unclean Uprising; Underdeck Uprising; Vectors of Decay;
    Void Purge Force; Void Salvagers; Voidship’s Company; Voyagers in Darkness; Wraiths of the Void"""
)
