"""Gathers both sides' rules and abilities, and works their changes into the dice."""
