"""A life-size virtual human that sees a visitor and answers with gaze, face and body.

The public API is listed in `__init__.pyi`. Each name is imported on first use, so the command line starts at once.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
