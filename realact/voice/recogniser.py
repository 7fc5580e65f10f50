"""Runs Moonshine on onnxruntime: it scores how likely a sound is to be a given text, or transcribes it."""

import json
import math
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from realact.base.errors import InputError
from realact.voice.models import how_to_download, model_paths
from realact.voice.piper import Samples, open_session

RATE = 16_000
START, END = 1, 2
SPACE = "\N{LOWER ONE EIGHTH BLOCK}"
TOKENS_PER_SECOND = 6.5
"""The model can repeat itself without end, so a transcript is cut at this length."""
NEGLIGIBLE = 1e-3
PEAK = 0.5

Tokens = tuple[int, ...]


class Transcript(NamedTuple):
    """What was said. `confidence` is the geometric mean of its tokens' probabilities."""

    text: str
    confidence: float


class Recogniser:
    """The model and its tokenizer. Raises InputError if they are missing or damaged."""

    def __init__(self, folder: Path | None = None) -> None:
        encoder, decoder, tokenizer = model_paths("moonshine", folder)
        try:
            self.encoder, self.decoder = open_session(encoder.read_bytes()), open_session(decoder.read_bytes())
            table = json.loads(tokenizer.read_bytes())["model"]
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise InputError(f"the hearing model cannot be loaded ({error}); {how_to_download(folder)}.") from error
        self._ids: dict[str, int] = table["vocab"]
        self._pieces = {token: piece for piece, token in self._ids.items()}
        merges = (tuple(pair.split(" ") if isinstance(pair, str) else pair) for pair in table["merges"])
        self._ranks = {pair: rank for rank, pair in enumerate(merges)}
        self.stops = [END, *(self._ids[mark] for mark in (".", "!", "?", "..."))]
        self.comma = self._ids[","]

    def tokens(self, text: str) -> Tokens:
        """Return the tokens of a text, by byte-pair encoding."""
        pieces = [piece for piece in f" {text}".replace(" ", SPACE) if piece in self._ids]
        while merges := [(self._ranks[pair], at) for at, pair in enumerate(pairwise(pieces)) if pair in self._ranks]:
            at = min(merges)[1]
            pieces[at : at + 2] = [pieces[at] + pieces[at + 1]]
        return tuple(self._ids[piece] for piece in pieces)

    def text(self, tokens: Tokens) -> str:
        pieces = (self._pieces.get(token, "<") for token in tokens)
        return "".join(piece for piece in pieces if not piece.startswith("<")).replace(SPACE, " ").strip()

    def hear(self, sound: Samples) -> "Decoding":
        """Encode a sound at 16 kHz, of any loudness."""
        sound = sound - sound.mean()
        return Decoding(self, sound * np.float32(PEAK / max(float(abs(sound).max()), 1e-4)))


class Decoding:
    """One encoded sound. Texts that begin alike share the decoder's work."""

    def __init__(self, model: Recogniser, sound: Samples) -> None:
        self._model, self._seconds = model, len(sound) / RATE
        [self._states] = model.encoder.run(None, {"input_values": sound[None]})
        self._steps: dict[Tokens, tuple[Samples, dict[str, Any]]] = {}

    def probability(self, tokens: Tokens, endings: Iterable[int]) -> float:
        """Return the probability that the sound is these tokens followed by one of the `endings`."""
        total = 1.0
        for at, token in enumerate(tokens):
            total *= float(self._next(tokens[:at])[token])
            if total < NEGLIGIBLE:
                return 0.0
        return total * float(self._next(tokens)[list(endings)].sum())

    def transcript(self) -> Transcript:
        tokens: Tokens = ()
        surprise = 0.0
        while len(tokens) < 4 + TOKENS_PER_SECOND * self._seconds:
            odds = self._next(tokens)
            if (token := int(odds.argmax())) == END:
                break
            tokens, surprise = (*tokens, token), surprise - math.log(odds[token])
        return Transcript(self._model.text(tokens), math.exp(-surprise / len(tokens)) if tokens else 0.0)

    def _next(self, tokens: Tokens) -> Samples:
        """Return the probability of each token after these, whose own beginnings have all been decoded."""
        if tokens not in self._steps:
            decoder = self._model.decoder
            if tokens:
                past = self._steps[tokens[:-1]][1]
            else:
                inputs = [each for each in decoder.get_inputs() if "past" in each.name]
                past = {each.name: np.zeros((1, each.shape[1], 0, each.shape[3]), np.float32) for each in inputs}
            step = {
                "input_ids": np.array([tokens[-1:] or (START,)], np.int64),
                "encoder_hidden_states": self._states,
                "use_cache_branch": np.array([bool(tokens)]),
            }
            logits, *present = decoder.run(None, past | step)
            odds = np.exp(logits[0, -1] - logits.max())
            if not tokens:
                odds[END] = 0  # Something was said, although the model often doubts it of a short word.
            kept = zip(past, present, strict=True)
            cache = {name: past[name] if tokens and ".encoder." in name else new for name, new in kept}
            self._steps[tokens] = odds / odds.sum(), cache
        return self._steps[tokens][0]
