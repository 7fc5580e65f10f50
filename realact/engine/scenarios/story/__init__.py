"""The story scenario: several characters act the scenes of a script on one floor."""
