"""Generates the files that start a site in the logged-in desktop, and restart it if it ends."""
