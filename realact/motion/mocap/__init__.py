"""Measures, retimes and poses any humanoid BVH clip, and writes it back on its own skeleton."""
