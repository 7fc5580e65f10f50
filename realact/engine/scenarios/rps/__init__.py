"""The rock-paper-scissors scenario, and everything that is about that game."""
