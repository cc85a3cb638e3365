"""Lowers wargear options, unit composition, loadouts, leader text and transport text."""
