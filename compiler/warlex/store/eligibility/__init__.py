"""What a datasheet can take and who can lead it, worked out from records and their compiled rules."""
