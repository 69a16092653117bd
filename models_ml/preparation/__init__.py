"""From labelled pairs as they were collected to training, validation and test files."""
