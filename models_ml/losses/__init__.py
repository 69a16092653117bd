"""One loss per file. Each takes a batch's unit-length vectors, or its logits, and returns a scalar."""
