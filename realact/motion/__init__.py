"""Computes the body's motion: skeleton, IK, gestures and BVH. It does not depend on BML."""
