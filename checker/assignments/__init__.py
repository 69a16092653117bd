"""Official checks and whole-class overviews."""
