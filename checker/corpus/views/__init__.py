"""The admin panel and a user's own libraries share these views."""
