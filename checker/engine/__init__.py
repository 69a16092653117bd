"""Text to matches and figures. Nothing here knows of Django."""
