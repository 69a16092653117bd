"""The overview of a batch: how its figures spread, and who shares text with whom."""
