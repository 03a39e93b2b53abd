"""The engines, as the scheduler sees them: each says which rules it takes, and works in turns."""
