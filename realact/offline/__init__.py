"""Commands that take files in and write files out, with no live character."""
