"""The gate that every answer passes. It imports no engine."""
