"""Parse trees to IR, one module per grammar file."""
