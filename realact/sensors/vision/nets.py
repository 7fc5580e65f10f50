"""Runs MediaPipe's models under LiteRT. Each model looks at one turned square of an image.

Images are uint8 BGR or BGRA, as OpenCV gives them. Points are pixels, with y down. Angles are radians,
clockwise from upright. Interpreters are shared, so use the models from one thread of a process.
"""

import math
import platform
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from realact.base.errors import RunError
from realact.sensors.vision.native_logging import native_silence

Image = NDArray[Any]
Floats = NDArray[np.floating[Any]]

MODELS = Path(__file__).parent / "models"
SAME_THING_OVERLAP = 0.3
HALF_PRECISION = True
"""Widens the models' `reduced_precision_support` tag. It halves their cost on processors with 16-bit arithmetic,
such as recent ARM ones; LiteRT ignores it on others."""

# On pictures this small, OpenCV's worker threads cost more CPU than they save.
cv2.setNumThreads(0)


@dataclass(frozen=True, slots=True)
class Crop:
    """A square of an image: its centre, its side and how it is turned. It may reach past the edges."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    @classmethod
    def whole(cls, image: Image, zoom_out: float = 1.0, angle: float = 0.0) -> Self:
        height, width = image.shape[:2]
        return cls(width / 2, height / 2, zoom_out * max(width, height), angle)

    @classmethod
    def around(cls, centre: Floats, side: float, angle: float = 0.0) -> Self:
        return cls(float(centre[0]), float(centre[1]), float(side), angle)

    @classmethod
    def upright(cls, centre: ArrayLike, toward: ArrayLike, side: float) -> Self:
        """Return a crop that is rotated so that the point `toward` lies straight above the centre."""
        return cls.around(np.asarray(centre), side, bearing(np.subtract(toward, centre)))

    @property
    def centre(self) -> Floats:
        return np.array([self.x, self.y])

    def is_near(self, other: "Crop", share_of_side: float) -> bool:
        return math.hypot(self.x - other.x, self.y - other.y) < share_of_side * self.side

    def to_image(self, pixels: int, flipped: bool = False) -> Floats:
        """Return the 2 x 3 matrix that maps this crop, drawn `pixels` wide, back to the image."""
        cos, sin = (turn(self.angle) * self.side / pixels for turn in (math.cos, math.sin))
        right_x, right_y = (-cos, -sin) if flipped else (cos, sin)
        left, top = self.x - (right_x - sin) * pixels / 2, self.y - (right_y + cos) * pixels / 2
        return np.array([[right_x, -sin, left], [right_y, cos, top]])

    def cut(
        self, image: Image, pixels: int, flipped: bool = False, border: int = cv2.BORDER_REPLICATE, blend: bool = True
    ) -> Image:
        flags = (cv2.INTER_LINEAR if blend else cv2.INTER_NEAREST) | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, self.to_image(pixels, flipped), (pixels, pixels), None, flags, border)


def bearing(direction: Floats) -> float:
    return math.atan2(direction[0], -direction[1])


def rotation(angle: float) -> Floats:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def length(vector: Floats) -> float:
    return math.hypot(*vector.tolist())


def sigmoid(logits: ArrayLike) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(np.divide(logits, 2))
    return chances


class Net:
    """One model, loaded on first use. `darkest` is the value that it expects for black; white is 1."""

    def __init__(self, name: str, pixels: int, darkest: float = 0.0) -> None:
        self.name, self.pixels, self._darkest = name, pixels, darkest

    def load(self) -> None:
        """Load the model now, so that the first picture does not wait for it."""
        self.run(np.zeros((self.pixels, self.pixels, 3), np.uint8))

    def run(self, square: Image) -> list[Floats]:
        """Run the model, and return its outputs, each flattened."""
        interpreter, (source, *outputs) = _load(self.name)
        pixels = interpreter.tensor(source)()[0]
        np.multiply(cv2.cvtColor(square, cv2.COLOR_BGR2RGB), np.float32((1 - self._darkest) / 255), out=pixels)
        if self._darkest:
            pixels += np.float32(self._darkest)
        del pixels  # LiteRT refuses to run while a view of its memory exists.
        interpreter.invoke()
        return [interpreter.get_tensor(index).ravel() for index in outputs]

    def place(self, points: Floats, crop: Crop, flipped: bool = False) -> Floats:
        """Map points from the model's input pixels to the image's. A third column, depth, is scaled too."""
        matrix = crop.to_image(self.pixels, flipped)
        placed: Floats = np.multiply(points, crop.side / self.pixels, dtype=float)
        placed[:, :2] = points[:, :2] @ matrix[:, :2].T + matrix[:, 2]
        return placed


def _litert_remedy(error: ImportError) -> str:
    if platform.system() == "Windows" and not isinstance(error, ModuleNotFoundError):
        # It links to MSVCP140.dll and VCRUNTIME140_THREADS.dll, which neither Windows nor Python brings.
        return "install Microsoft's latest Visual C++ Redistributable: winget install Microsoft.VCRedist.2015+.x64"
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        return "it has no build for Intel Macs or an Intel Python, so run `realact sense` on another computer"
    return "install it again: pip install ai-edge-litert --force-reinstall --no-deps"


@cache
def _load(name: str) -> tuple[Any, list[int]]:
    """The process's one interpreter for a model, and the numbers of its input and output tensors."""
    try:
        from ai_edge_litert.interpreter import Interpreter
    except ImportError as error:
        raise RunError(
            f"cameras, videos and photos need LiteRT, which cannot be imported ({error}); {_litert_remedy(error)}."
        ) from error
    path = MODELS / f"{name}.tflite"
    if not path.is_file():
        raise RunError(f"{path}: this model is missing; install RealAct again.")
    model = path.read_bytes()
    if HALF_PRECISION:
        model = _tagged(model) if name == "face_landmark" else model.replace(b"fp16accfp32", b"fp16accfp16")
    interpreter: Any = Interpreter(model_content=model, num_threads=1)  # type: ignore[no-untyped-call]
    with native_silence():
        interpreter.allocate_tensors()
    return interpreter, [each["index"] for each in interpreter.get_input_details() + interpreter.get_output_details()]


def _tagged(model: bytes) -> bytes:
    """Return the model with a tag that allows 16 bits. The sparse detectors gain too little to be given one."""
    import flatbuffers

    schema: Any = import_module("ai_edge_litert.schema_py_generated")
    parts = schema.ModelT.InitFromPackedBuf(model)
    parts.metadata = [*(parts.metadata or ()), schema.MetadataT("reduced_precision_support", len(parts.buffers))]
    parts.buffers.append(schema.BufferT(np.frombuffer(b"fp16accfp16", np.uint8)))
    builder = flatbuffers.Builder()
    builder.Finish(parts.Pack(builder), b"TFL3")
    return bytes(builder.Output())


@dataclass(frozen=True, slots=True)
class Detection:
    """One object that a detector found, with its box and keypoints in the image's pixels."""

    score: float
    centre: Floats
    side: float
    keypoints: Floats


class Detector:
    """A single-shot detector. `grids` lists each layer's stride in pixels and its anchors per cell."""

    def __init__(self, net: Net, *grids: tuple[int, int]) -> None:
        self.net = net
        self._anchors = _anchors(net.pixels, grids)

    def detect(self, image: Image, crop: Crop, threshold: float = 0.5) -> list[Detection]:
        """Return the detections in `crop`, highest score first. Boxes that overlap are averaged."""
        rows, logits = self.net.run(crop.cut(image, self.net.pixels, border=cv2.BORDER_CONSTANT))
        scores = sigmoid(logits)
        left = np.flatnonzero(scores > threshold)
        left = left[np.argsort(-scores[left])]
        pairs = rows.reshape(len(scores), -1, 2)
        found = []
        while len(left):
            same = _overlap_with_first(pairs[left, 0] + self._anchors[left], pairs[left, 1])
            group, left = left[same], left[~same]
            mean = np.average(pairs[group], axis=0, weights=scores[group])
            anchor = np.average(self._anchors[group], axis=0, weights=scores[group])
            points = self.net.place(mean + anchor, crop)
            side = float(mean[1].max()) * crop.side / self.net.pixels
            found.append(Detection(float(scores[group[0]]), points[0], side, points[2:]))
        return found


@cache
def _anchors(pixels: int, grids: tuple[tuple[int, int], ...]) -> Floats:
    layers = []
    for stride, anchors in grids:
        centres = np.arange(stride / 2, pixels, stride)
        layers.append(np.dstack(np.meshgrid(centres, centres)).reshape(-1, 2).repeat(anchors, axis=0))
    return np.concatenate(layers)


def _overlap_with_first(centres: Floats, sizes: Floats) -> NDArray[np.bool_]:
    low, high = centres - sizes / 2, centres + sizes / 2
    shared = (np.minimum(high, high[0]) - np.maximum(low, low[0])).clip(min=0).prod(axis=1)
    areas = sizes.prod(axis=1)
    same: NDArray[np.bool_] = shared > SAME_THING_OVERLAP * (areas + areas[0] - shared)
    same[0] = True
    return same
