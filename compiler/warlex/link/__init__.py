"""Raw records to snapshots: merging, ids, names and edition parameters."""
