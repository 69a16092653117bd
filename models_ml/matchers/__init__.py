"""Ways to score how alike two texts are, and to find a query's best matches in a pool of texts."""
