"""Libraries and their sources."""
