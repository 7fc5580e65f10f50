"""The gaze, gesture and face controllers, attention and the scheduler."""
