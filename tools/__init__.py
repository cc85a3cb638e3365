"""Scripts for those who work on warlex. They are not part of the package."""
