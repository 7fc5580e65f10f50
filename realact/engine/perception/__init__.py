"""Frames to Cues: who the partner is and what they do."""
