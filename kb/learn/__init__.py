"""The learners: pure functions over frames and arrays."""
