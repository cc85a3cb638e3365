"""Writes and opens the SQLite corpus."""
