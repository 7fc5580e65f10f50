"""Errors, settings, seeded randomness, files, tables and progress, which every other package uses."""
