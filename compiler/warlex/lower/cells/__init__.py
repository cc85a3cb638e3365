"""Lowers the cells of stat lines and weapon tables."""
