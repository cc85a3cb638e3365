"""A unit's models and wargear, held against its datasheet's compiled composition, loadout and options."""
