"""Pictures and videos of the character, drawn by the stage's own viewer in a hidden browser."""

from realact.web.render.output import save_sheet
from realact.web.render.renderer import Studio

__all__ = ["Studio", "save_sheet"]
