"""The CP-SAT models: one small function a rule."""
