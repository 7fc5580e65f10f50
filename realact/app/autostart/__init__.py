"""The files that start a site in the logged-in desktop, and start it again if it ends."""
