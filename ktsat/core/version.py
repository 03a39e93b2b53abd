"""The one place that holds the version. The build reads it from here too."""

__version__ = "2.0.0.dev0"
