"""Downloads an edition from Wahapedia."""
