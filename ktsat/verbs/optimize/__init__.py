"""The best tour for a goal."""
