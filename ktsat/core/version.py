"""The one place that holds the version. The build reads it from here too."""

__version__ = "1.1.0"
