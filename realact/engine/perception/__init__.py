"""Turns frames into cues: who the partner is and what they do."""
