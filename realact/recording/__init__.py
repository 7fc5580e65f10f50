"""The recording format, and writing, rotating, editing, replaying and seeking recordings."""
