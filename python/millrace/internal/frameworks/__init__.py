"""Batches in the forms of PyTorch and TensorFlow."""
