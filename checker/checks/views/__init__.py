"""The pages for starting checks and following them."""
