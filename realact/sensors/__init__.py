"""Sensor adapters, one for each source. Each delivers Frames or Cues in stage space."""
