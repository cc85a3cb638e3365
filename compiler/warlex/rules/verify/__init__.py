"""Checks a rule’s IR against its words and against the invariants of the IR."""
