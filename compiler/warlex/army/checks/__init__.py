"""The checks on a list, a module for each kind of rule. What they cannot judge is never a problem."""
