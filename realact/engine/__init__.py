"""The pure core: perception, scenarios and the characters. It does no I/O and reads no clock."""
