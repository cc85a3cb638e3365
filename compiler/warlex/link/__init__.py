"""The readings of one snapshot, merged, linked and compiled into its record."""
