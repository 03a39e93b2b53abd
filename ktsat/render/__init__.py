"""Showing answers: as text, and as pictures."""
