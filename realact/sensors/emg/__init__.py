"""Detects smiles in facial EMG, from live samples that come over the network or from tables."""
