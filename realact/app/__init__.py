"""Assembles an installation and keeps it running unattended."""
