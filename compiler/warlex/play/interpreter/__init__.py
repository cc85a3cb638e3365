"""Runs the IR: from a rule and an attack to the changes that the rule makes."""
