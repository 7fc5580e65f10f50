"""Finds bodies, hands and faces in camera images, with MediaPipe's models under LiteRT."""

import os

# OpenCV reads these once, so they are set before anything here imports it.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
os.environ.setdefault("OPENCV_IO_MAX_IMAGE_PIXELS", str(2**28))
