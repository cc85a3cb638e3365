"""Syntax trees to IR: what each reference means, and how far each scope reaches."""
