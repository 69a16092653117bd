"""The file manager's pages."""
