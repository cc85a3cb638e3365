"""Questions asked at the table: stratagems and attack odds."""
