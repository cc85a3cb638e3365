"""Lowers the sentences of the core rules that state edition parameters."""
