"""The interactive steps of `realact calibrate`."""
