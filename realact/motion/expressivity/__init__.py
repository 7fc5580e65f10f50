"""Measures expressivity from wrists and applies it to clips and stage gestures, after Hartmann and Rajagopal."""
