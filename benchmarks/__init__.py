"""Measures warlex beside its baselines. docs/speed.md has the method."""
