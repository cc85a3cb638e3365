"""Exact odds of the attack sequence. Nothing here knows of rules."""
