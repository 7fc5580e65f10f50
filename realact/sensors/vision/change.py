"""Says where the picture has changed, from thumbnails, for a hundredth of what a model costs."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from realact.sensors.vision.nets import Floats, Image

Cells = NDArray[np.bool_]

COLUMNS, ROWS, SAMPLES = 80, 60, 3
QUIET_LEVELS, LOUD_LEVELS = 10, 40
FEWEST_CELLS = 3
MAX_FALSE_ALARMS, FALSE_ALARM_HALF_LIFE = 40, 30.0


@dataclass(frozen=True, slots=True)
class Thumbnail:
    """A small grey copy of a picture, for detecting change."""

    grey: Image
    cell_size: tuple[float, float]

    @classmethod
    def of(cls, image: Image) -> "Thumbnail":
        sampled = cv2.resize(image, (COLUMNS * SAMPLES, ROWS * SAMPLES), interpolation=cv2.INTER_NEAREST)
        grey = cv2.resize(cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY), (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)
        return cls(grey, (image.shape[1] / COLUMNS, image.shape[0] / ROWS))

    def changed_since(self, earlier: "Thumbnail") -> Cells:
        difference = cv2.absdiff(self.grey, earlier.grey)
        # Sensor noise and a change of exposure touch every cell, and so raise the bar.
        return np.greater(difference, min(max(4 * cv2.mean(difference)[0], QUIET_LEVELS), LOUD_LEVELS))

    def cells(self, box: Floats) -> tuple[slice, slice]:
        """Return the rows and columns under a box, which is given by two corners in the picture's pixels."""
        (left, top), (right, bottom) = (box / self.cell_size).clip(min=0).astype(int).tolist()
        return slice(top, bottom + 1), slice(left, right + 1)

    def stirred(self, earlier: "Thumbnail", box: Floats) -> bool:
        return bool(np.count_nonzero(self.changed_since(earlier)[self.cells(box)]) >= FEWEST_CELLS)


class ChangeDetector:
    """Detects change that no known person explains. It learns to ignore places that always move, like a screen."""

    def __init__(self) -> None:
        self._searched: Thumbnail | None = None
        self._searched_at = 0.0
        self._false_alarms = np.zeros((ROWS, COLUMNS), np.float32)

    def notices(self, time: float, thumbnail: Thumbnail, explained: Iterable[Floats]) -> bool:
        if self._searched is None:
            return True
        changed = thumbnail.changed_since(self._searched)
        for box in explained:
            changed[thumbnail.cells(box)] = False
        return bool(
            np.count_nonzero(self._false_alarms[changed] * self._fading(time) < MAX_FALSE_ALARMS) >= FEWEST_CELLS
        )

    def saw_change(self, thumbnail: Thumbnail, box: Floats) -> bool:
        return self._searched is None or thumbnail.stirred(self._searched, box)

    def searched(self, time: float, thumbnail: Thumbnail, *, in_vain: bool) -> None:
        self._false_alarms *= self._fading(time)
        if in_vain and self._searched is not None:
            self._false_alarms += thumbnail.changed_since(self._searched)
        self._searched, self._searched_at = thumbnail, time

    def _fading(self, time: float) -> float:
        return float(0.5 ** ((time - self._searched_at) / FALSE_ALARM_HALF_LIFE))
