"""Theorems for every size: finding their parts, and building one board's answer from them."""
