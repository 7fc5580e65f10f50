"""The scenarios: state machines that lead an interaction through its phases."""
