"""Lowers abilities, stratagems, enhancements and the other rules that are written as prose."""
