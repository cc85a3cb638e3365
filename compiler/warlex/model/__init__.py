"""Frozen records and IR nodes."""
