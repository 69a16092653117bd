"""Training, apart from inference: nothing that serves a model imports this package."""
