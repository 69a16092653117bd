"""From a submission to a stored result."""
