"""A site's settings and files."""
