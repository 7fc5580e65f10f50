"""The parts of `realact motion measure`."""
