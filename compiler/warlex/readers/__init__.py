"""Input formats to raw records. Readers know formats and nothing of meaning."""
