"""Libraries, checks, reviews and reports."""
