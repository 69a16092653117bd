"""Official checks: assignments, and the work that is handed in to them."""
