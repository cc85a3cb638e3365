"""Tokens, parse tables and the GLR driver."""
