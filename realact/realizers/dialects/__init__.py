"""Translates BML for SmartBody, AsapRealizer and Greta. One document cannot serve all three."""
