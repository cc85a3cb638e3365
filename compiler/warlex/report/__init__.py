"""HTML reports and terminal views."""
