"""Reads a script into the cast and the steps that the story scenario plays."""
