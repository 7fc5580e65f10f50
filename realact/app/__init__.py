"""What keeps an installation going unattended."""
