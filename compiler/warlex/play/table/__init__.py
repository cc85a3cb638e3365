"""What stands on the table: units, the attack, the situation and the edition."""
