"""Plain text: normalising, sentences and diagnostics."""
