"""Changing a knowledge base: inputs and learners edit a draft, which is then published whole."""
