"""Surveys: many questions, one document each."""
