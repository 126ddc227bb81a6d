"""Remakes the weights of the `fast` scorer."""
