"""Measuring the methods on gold sets, and choosing their parameters."""
