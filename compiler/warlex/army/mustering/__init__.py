"""What an army's own rules say about mustering it: allies, bans, Warlords and granted keywords."""
