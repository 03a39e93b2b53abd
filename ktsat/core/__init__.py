"""The values that every layer shares. They know no solver."""
