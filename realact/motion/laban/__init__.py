"""Applies Laban's Effort and Shape to motion, after PERFORM (Durupinar et al. 2016).

The paper edits plain keyframes, and at neutral Effort still eases, overshoots and flourishes them. A captured
clip or an authored gesture has all that already, so what is applied here is the difference from neutral.
`clips` does so to any humanoid BVH, and `gestures` to the gestures on the stage.
"""
