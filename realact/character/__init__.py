"""The models of the character's personality, emotion and movement style.

Floats are added with `math.fsum`: the rounding of `sum` changed in Python 3.12, and a replay must not.
"""
