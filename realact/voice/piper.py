"""Runs a Piper voice on onnxruntime, cut into three graphs so that timing comes first and sound comes in pieces.

The planner gives each symbol's frames without making any sound. The flow and the vocoder each see only a few frames
to either side, so they run on overlapping pieces with the same result as on the whole. The model's two random nodes
are left out, and their noise comes from a seed.
"""

import json
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import onnx
from numpy.typing import NDArray

from realact.base.errors import InputError, RunError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

Samples = NDArray[np.float32]

HOP = 256
"""Samples in a frame."""
FLOW_CONTEXT, VOCODER_CONTEXT = 32, 12
MOST_NOISE, MOST_RHYTHM_NOISE = 0.5, 0.4
"""Less randomness than most voices ask for, which slurs fewer words."""
CHUNKS = (16, 24, 48, 96)
"""The frames in each piece of sound, of which the last repeats. Short pieces come sooner, and long ones cost less."""


@dataclass(frozen=True, slots=True)
class Plan:
    """A sentence before it has a sound. `frames` has an entry for each id, and may be edited.

    The ids are a start, a blank, each symbol followed by a blank, and an end.
    """

    frames: NDArray[np.int64]
    statistics: Samples


@dataclass(frozen=True, slots=True)
class PiperConfig:
    """The JSON file beside a voice. `language` is espeak-ng's name for it."""

    rate: int
    language: str
    ids: dict[str, int]
    speakers: int
    noise: float
    length: float
    rhythm: float

    @classmethod
    def beside(cls, model: Path) -> "PiperConfig":
        """Read the config of a model. Raises InputError."""
        path = model.with_name(f"{model.name}.json")
        try:
            config = json.loads(path.read_bytes())
            if config.get("phoneme_type", "espeak") != "espeak":
                raise InputError(f"{path}: this voice does not use espeak-ng's phonemes; choose one that does.")
            return cls(
                int(config["audio"]["sample_rate"]),
                str(config["espeak"]["voice"]),
                {symbol: int(ids[0]) for symbol, ids in config["phoneme_id_map"].items()},
                int(config.get("num_speakers", 1)),
                min(float(config["inference"]["noise_scale"]), MOST_NOISE),
                float(config["inference"]["length_scale"]),
                min(float(config["inference"]["noise_w"]), MOST_RHYTHM_NOISE),
            )
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}; a Piper voice needs this file beside it.") from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{path}: this is not a Piper voice's config ({error!r}); download it again.") from error

    @property
    def is_english(self) -> bool:
        return self.language.partition("-")[0] == "en"


class Piper:
    """One speaker of a Piper voice. Raises InputError if the files are not one."""

    def __init__(self, path: Path, speaker: int = 0) -> None:
        self.config = PiperConfig.beside(path)
        if speaker >= self.config.speakers > 1:
            raise InputError(f"{path}: [voice] speaker must be below {self.config.speakers}.")
        self._speaker = np.array([speaker], np.int64)
        try:
            self._planner, self._flow, self._vocoder = _cut(onnx.load_model_from_string(path.read_bytes()))
        except ImportError as error:
            raise RunError(f"the voice cannot run here ({error}); on an Intel Mac, use Python 3.13.") from error
        except Exception as error:  # protobuf's and onnxruntime's errors share no other base.
            raise InputError(f"{path}: this is not a whole Piper voice ({error}); download it again.") from error

    def known(self, spelling: str) -> str:
        """Return those symbols of a spelling that this voice has."""
        return "".join(each for each in unicodedata.normalize("NFD", spelling) if each in self.config.ids)

    def plan(self, symbols: str, length: float, rng: np.random.Generator) -> Plan:
        """Time `known` symbols. They last about `length` times as long as usual."""
        ids = self.config.ids
        sequence = [*(ids[each] for symbol in f"^{symbols}" for each in (symbol, "_")), ids["$"]]
        # Each duration is rounded up to a whole frame, which takes back three tenths of any change.
        scales = np.array([0, self.config.length * length ** (1 / 0.7), self.config.rhythm], np.float32)
        noise = rng.standard_normal((1, 2, len(sequence)), np.float32)
        frames, statistics = self._run(self._planner, np.array([sequence]), np.array([len(sequence)]), scales, noise)
        return Plan(np.ceil(frames.ravel()).astype(np.int64), statistics)

    def render(self, plan: Plan, rng: np.random.Generator, chunks: tuple[int, ...] = CHUNKS) -> Iterator[Samples]:
        """Yield the sound in pieces, which come to exactly HOP samples for each planned frame."""
        mean, log_spread = np.split(np.repeat(plan.statistics, plan.frames, axis=2), 2, axis=1)
        prior = mean + rng.standard_normal(mean.shape, np.float32) * np.exp(log_spread) * np.float32(self.config.noise)
        latent, total = np.empty_like(prior), prior.shape[2]
        start, flowed, sizes = 0, 0, iter(chunks)
        while start < total:
            end = min(total, start + next(sizes, chunks[-1]))
            if flowed < (needed := min(total, end + VOCODER_CONTEXT)):
                until, first = min(total, max(needed, flowed + min(2 * flowed, 300))), max(0, flowed - FLOW_CONTEXT)
                piece = prior[:, :, first : until + FLOW_CONTEXT]
                [result] = self._run(self._flow, piece, np.ones((1, 1, piece.shape[2]), np.float32))
                latent[:, :, flowed:until], flowed = result[:, :, flowed - first : until - first], until
            first = max(0, start - VOCODER_CONTEXT)
            [sound] = self._run(self._vocoder, latent[:, :, first:needed])
            yield sound.ravel()[(start - first) * HOP : (end - first) * HOP]
            start = end

    def _run(self, graph: "InferenceSession", *values: NDArray[Any]) -> list[Samples]:
        # Only a voice of several speakers has the last input.
        names = [each.name for each in graph.get_inputs()]
        return list(graph.run(None, dict(zip(names, (*values, self._speaker), strict=False))))


def open_session(model: bytes) -> "InferenceSession":
    """Load a model to run on one thread, which leaves the other cores to the cameras and the stage."""
    import onnxruntime  # An Intel Mac has none for Python 3.14, and still plays recordings.

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _cut(model: onnx.ModelProto) -> list["InferenceSession"]:
    """Find the joints by the graph's structure, since the names of nodes differ between exports."""
    nodes: list[onnx.NodeProto] = list(model.graph.node)
    maker = {name: node for node in nodes for name in node.output}

    def user(value: str) -> onnx.NodeProto:
        return next(node for node in nodes if value in node.input)

    rhythm_noise, sound_noise = (node.output[0] for node in nodes if node.op_type == "RandomNormalLike")
    durations = next(node.input[0] for node in nodes if node.op_type == "Ceil")
    statistics = user(user("enc_p.proj.weight").output[0]).output[0]
    latent = user("dec.conv_pre.weight").input[0]
    prior = user(sound_noise)
    while prior.op_type != "Add":
        prior = user(prior.output[0])
    joints = (
        (["input", "input_lengths", "scales", rhythm_noise], [durations, statistics]),
        ([prior.output[0], maker[latent].input[1]], [latent]),
        ([latent], ["output"]),
    )
    given = {value.name: value for value in model.graph.input}
    sessions = []
    for inputs, outputs in joints:
        needed, todo = set(inputs), list(outputs)
        while todo:
            if (name := todo.pop()) not in needed:
                needed.add(name)
                todo += maker[name].input if name in maker else []
        own, floats = needed - set(inputs), onnx.TensorProto.FLOAT
        graph = onnx.helper.make_graph(
            [node for node in nodes if own.intersection(node.output)],
            "part",
            [
                given.get(name) or onnx.helper.make_tensor_value_info(name, floats, [None] * 3)
                for name in (*inputs, *own & given.keys() & {"sid"})
            ],
            [onnx.helper.make_tensor_value_info(name, floats, None) for name in outputs],
            [weight for weight in model.graph.initializer if weight.name in needed],
        )
        part = onnx.helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
        sessions.append(open_session(part.SerializeToString()))
    return sessions
