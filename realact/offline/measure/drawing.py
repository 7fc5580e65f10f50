"""Draws an estimate as SVG: the six values, where the wrists went, their speed, and one gesture's distance map."""

import base64
import math
import re
from html import escape

import cv2
import numpy as np

from realact.character.expressivity_scales import ARM
from realact.motion.expressivity.estimation import ExpressivityEstimate, PhraseMeasures
from realact.motion.expressivity.wrists import RATE, Wrists
from realact.motion.pose import Floats
from realact.offline.measure.wrist_files import MeasuredPerson

_WIDTH, _HEIGHT, _LEFT, _RIGHT = 1080, 660, 60, 1040
_TOP, _BOTTOM = 100, 360
_BLUE, _ORANGE, _GREY, _PALE = "#0072b2", "#d55e00", "#767676", "#ebeff2"
_MOST_POINTS = 4000
_MOST_BANDS, _LABEL_WIDTH = 500, 55


def draw(found: ExpressivityEstimate, mover: MeasuredPerson) -> str:
    name, count = mover.path.name, sum(not each.phrase.swinging for each in found.readings)
    title = f"{name:.70}: {count} gesture{'s' * (count != 1)} in {mover.wrists.times[-1]:.1f} s"
    parts = [
        _box(0, 0, _WIDTH, _HEIGHT, "white"),
        _text(30, 38, title, size=20),
        *_values(found),
        *_paths(mover.wrists),
    ]
    if found.readings:
        parts += [*_map(max(found.readings, key=lambda each: each.expressivity.repetition))]
        parts += _speeds(found.readings, mover.wrists)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'font-family="sans-serif">\n{chr(10).join(parts)}\n</svg>\n'
    )


def _values(found: ExpressivityEstimate) -> list[str]:
    middle, unit = 235, 75
    parts = [_heading(30, "Expressivity")]
    for row, (name, value) in enumerate(found.expressivity._asdict().items()):
        y = _TOP + 42 * row + 10
        parts.append(_text(30, y + 14, name.replace("_", " ")))
        if name == "repetition":
            parts.append(_text(middle, y + 14, f"{value:.0f} extra stroke{'s' * (value != 1)}", "middle"))
            continue
        parts += [
            _box(middle - unit, y, 2 * unit, 20, _PALE),
            _box(middle + unit * min(value, 0), y, unit * abs(value), 20, _BLUE),
            _line(np.array([[middle, y - 3], [middle, y + 23]]), _GREY),
            _text(middle + unit + 8, y + 14, f"{value:+.2f}"),
        ]
    return parts + [_text(middle + unit * tick, _BOTTOM + 2, str(tick), "middle") for tick in (-1, 0, 1)]


def _paths(wrists: Wrists) -> list[str]:
    def placed(out: Floats, up: Floats) -> Floats:
        return np.transpose([555 + 215 * np.clip(out, -0.75, 0.75), _BOTTOM - 25 - 215 * np.clip(up, -0.1, 1.1)])

    trunk = placed(wrists.shoulder * np.array([-0.8, -1, 1, 0.8, -0.8]), ARM * np.array([0, 1, 1, 0, 0]))
    turn = np.linspace(0, 2 * np.pi, 33)
    parts = [_heading(395, "Wrists, seen from the front")]
    parts += [_line(trunk, _GREY), _line(placed(0.08 * np.cos(turn), ARM + 0.19 + 0.11 * np.sin(turn)), _GREY)]
    # Thinning a long clip would draw lines where no hand went, so it shows its middle.
    first = max(0, (wrists.paths.shape[1] - _MOST_POINTS) // 2)
    for path, out, colour, side in zip(wrists.paths, (1, -1), (_BLUE, _ORANGE), ("left", "right"), strict=True):
        shown = path[first : first + _MOST_POINTS]
        parts.append(_line(placed(out * shown[:, 0], shown[:, 1]), colour))
        parts.append(_text(555 + 110 * out, _BOTTOM + 2, side, "middle", colour=colour))
    return parts


def _map(reading: PhraseMeasures) -> list[str]:
    repeats, left = reading.phrase.repeats(), 760
    picture = np.repeat(np.clip(255 - 9 * repeats.distances, 60, 255)[..., None], 3, axis=2).astype(np.uint8)
    picture[repeats.blobs.astype(bool)] = tuple(bytes.fromhex(_ORANGE[1:]))[::-1]
    png = base64.b64encode(cv2.imencode(".png", np.rot90(picture))[1].tobytes()).decode()
    return [
        _heading(left, f"Distance map at {reading.phrase.first / RATE:.1f} s"),
        f'<image x="{left}" y="{_TOP}" width="{_RIGHT - left}" height="{_BOTTOM - _TOP - 18}" '
        f'preserveAspectRatio="none" href="data:image/png;base64,{png}"/>',
        _text(left, _BOTTOM + 2, "along the path →   delay ↑"),
        _text(_RIGHT, _BOTTOM + 2, "repeats", "end", colour=_ORANGE),
    ]


def _speeds(readings: list[PhraseMeasures], wrists: Wrists) -> list[str]:
    top, bottom, frames = 450, _HEIGHT - 50, wrists.paths.shape[1]
    speeds = np.zeros(frames)
    for each in readings:
        speeds[each.phrase.first : each.phrase.stop] = each.phrase.speeds
    across, high = (_RIGHT - _LEFT) / frames, math.ceil(2 * speeds.max() + 0.01) / 2
    upward = (bottom - top) / high
    parts = [_text(30, top - 35, "Wrist speed in each gesture (m/s), and its top speed", size=15)]
    for each in readings[:_MOST_BANDS]:
        x, width = _LEFT + across * each.phrase.first, across * (each.phrase.stop - each.phrase.first)
        parts.append(_box(x, top, width, bottom - top, _PALE))
        parts.append(_box(x, bottom - upward * each.phrase.top_speed - 1, width, 2, _ORANGE))
        if width > _LABEL_WIDTH:
            extra = round(each.expressivity.repetition)
            label = f"{(each.lexeme or '').lower()} {f'{extra:+d}' if extra else ''}"
            parts.append(_text(x + width / 2, top - 6, label, "middle", size=11))
    starts = np.arange(0, frames, 1 + frames // _MOST_POINTS)
    curve = np.transpose([_LEFT + across * starts, bottom - upward * np.maximum.reduceat(speeds, starts)])
    parts.append(_line(curve, _BLUE))
    parts += [_text(_LEFT - 8, bottom - upward * tick + 4, f"{tick:g}", "end") for tick in (0, high / 2, high)]
    step = next(
        each * 10**power for power in range(-1, 6) for each in (1, 2, 5) if each * 10**power > frames / RATE / 12
    )
    ticks = np.arange(0, frames / RATE, step)
    return parts + [_text(_LEFT + across * RATE * tick, bottom + 20, f"{tick:g} s", "middle") for tick in ticks]


def _heading(x: float, words: str) -> str:
    return _text(x, _TOP - 18, words, size=15)


def _text(x: float, y: float, words: str, anchor: str = "start", size: int = 13, colour: str = "#222") -> str:
    words = escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", words))
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="{size}" fill="{colour}">{words}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>'


def _line(points: Floats, colour: str) -> str:
    listed = " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())
    return f'<polyline points="{listed}" fill="none" stroke="{colour}" stroke-width="1.3" stroke-linejoin="round"/>'
