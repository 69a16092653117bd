"""The work that is owed, and the workers that do it."""
