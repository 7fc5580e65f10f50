"""The kiosk's screen: a full-screen browser that is kept drawing, on a machine that is kept awake."""
