"""Makes a study's tables, statistics and report from its database, and simulates participants to test it."""
