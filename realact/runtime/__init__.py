"""Runs the engine, live or in virtual time, and provides its clocks, traces, logs and network helpers."""
