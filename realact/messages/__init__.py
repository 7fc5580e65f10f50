"""The message types that all parts share. This package imports no other part of RealAct."""
