"""The pages of assignments: for members, their reviewer and administrators."""
