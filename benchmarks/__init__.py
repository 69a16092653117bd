"""Speed, scale and accuracy measurements. `make bench` runs the timed ones."""
