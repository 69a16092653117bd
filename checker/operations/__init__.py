"""Status, backups, repairs and retention."""
