"""JSON, JSON Schema and the manifest."""
