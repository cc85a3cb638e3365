"""Applies each rule's flat rows to an attack."""
