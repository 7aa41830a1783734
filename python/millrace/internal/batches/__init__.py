"""Arrow frames to batches of NumPy arrays."""
