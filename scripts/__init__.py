"""Scripts that remake the shipped data."""
