"""Writes VP8 frames and Opus packets into one WebM file. OpenCV, which encodes the frames, cannot add sound."""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import merge
from typing import IO, NamedTuple

OPUS_RATE = 48_000
OPUS_PACKET_SECONDS = 0.02

_VIDEO, _AUDIO = 1, 2
_LONGEST_CLUSTER_MS = 30_000
"""A block's time is 16 bits from its cluster's."""
_OPUS_PREROLL_NS = 80_000_000
# Matroska's element ids (RFC 9559).
_IDS = {
    "EBML": 0x1A45DFA3, "DocType": 0x4282, "DocTypeVersion": 0x4287, "DocTypeReadVersion": 0x4285,
    "Segment": 0x18538067, "SeekHead": 0x114D9B74, "Seek": 0x4DBB, "SeekID": 0x53AB, "SeekPosition": 0x53AC,
    "Info": 0x1549A966, "TimestampScale": 0x2AD7B1, "Duration": 0x4489, "MuxingApp": 0x4D80, "WritingApp": 0x5741,
    "Tracks": 0x1654AE6B, "TrackEntry": 0xAE, "TrackNumber": 0xD7, "TrackUID": 0x73C5, "TrackType": 0x83,
    "CodecID": 0x86, "CodecPrivate": 0x63A2, "CodecDelay": 0x56AA, "SeekPreRoll": 0x56BB, "DefaultDuration": 0x23E383,
    "Video": 0xE0, "PixelWidth": 0xB0, "PixelHeight": 0xBA, "Audio": 0xE1, "SamplingFrequency": 0xB5, "Channels": 0x9F,
    "Cluster": 0x1F43B675, "Timestamp": 0xE7, "SimpleBlock": 0xA3, "Cues": 0x1C53BB6B, "CuePoint": 0xBB,
    "CueTime": 0xB3, "CueTrackPositions": 0xB7, "CueTrack": 0xF7, "CueClusterPosition": 0xF1,
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Opus:
    """Mono sound as Opus: its OpusHead, and packets of OPUS_PACKET_SECONDS each."""

    head: bytes
    packets: list[bytes]


class _Block(NamedTuple):
    """One frame or packet."""

    milliseconds: int
    track: int
    data: bytes

    @property
    def is_key_frame(self) -> bool:
        return self.track == _VIDEO and not self.data[0] & 1


def write_webm(file: IO[bytes], frames: Iterable[bytes], size: tuple[int, int], fps: float, sound: Opus) -> None:
    """Write the file, with an index by which players can seek."""
    file.write(_element("EBML", DocType=b"webm", DocTypeVersion=4, DocTypeReadVersion=2) + _opening("Segment", 0))
    segment = file.tell()
    file.write(_headers(0, 0.0) + _tracks(size, fps, sound))
    blocks = merge(
        (_Block(round(1000 * number / fps), _VIDEO, frame) for number, frame in enumerate(frames)),
        (_Block(round(1000 * number * OPUS_PACKET_SECONDS), _AUDIO, each) for number, each in enumerate(sound.packets)),
    )
    cues, last_frame = [], 0
    for cluster in _clusters(blocks):
        start = cluster[0].milliseconds
        if cluster[0].is_key_frame:
            place = _element("CueTrackPositions", CueTrack=_VIDEO, CueClusterPosition=file.tell() - segment)
            cues.append(_element("CuePoint", place, CueTime=start))
        file.write(_element("Cluster", *(_simple_block(block, start) for block in cluster), Timestamp=start))
        last_frame = max((block.milliseconds for block in cluster if block.track == _VIDEO), default=last_frame)
    cues_at = file.tell() - segment
    file.write(_element("Cues", *cues))
    opening = _opening("Segment", file.tell() - segment)
    file.seek(segment - len(opening))
    file.write(opening + _headers(cues_at, last_frame + 1000 / fps))


def _headers(cues_at: int, milliseconds: float) -> bytes:
    """Return the elements that are known only at the end. Their size does not depend on their values."""
    seek = _element("Seek", SeekID=_IDS["Cues"].to_bytes(4), SeekPosition=cues_at)
    info = _element("Info", TimestampScale=10**6, Duration=milliseconds, MuxingApp=b"RealAct", WritingApp=b"RealAct")
    return _element("SeekHead", seek) + info


def _tracks(size: tuple[int, int], fps: float, sound: Opus) -> bytes:
    def track(number: int, *children: bytes, **values: bytes | int) -> bytes:
        return _element("TrackEntry", *children, TrackNumber=number, TrackUID=number, TrackType=number, **values)

    video = _element("Video", PixelWidth=size[0], PixelHeight=size[1])
    audio = _element("Audio", SamplingFrequency=float(OPUS_RATE), Channels=1)
    delay = round(1e9 * int.from_bytes(sound.head[10:12], "little") / OPUS_RATE)
    return _element(
        "Tracks",
        track(_VIDEO, video, CodecID=b"V_VP8", DefaultDuration=round(1e9 / fps)),
        track(
            _AUDIO, audio, CodecID=b"A_OPUS", CodecPrivate=sound.head, CodecDelay=delay, SeekPreRoll=_OPUS_PREROLL_NS
        ),
    )


def _clusters(blocks: Iterable[_Block]) -> Iterator[list[_Block]]:
    cluster: list[_Block] = []
    for block in blocks:
        if cluster and (block.is_key_frame or block.milliseconds - cluster[0].milliseconds > _LONGEST_CLUSTER_MS):
            yield cluster
            cluster = []
        cluster.append(block)
    yield cluster


def _simple_block(block: _Block, start: int) -> bytes:
    flags = 0x80 if block.track == _AUDIO or block.is_key_frame else 0
    return _element(
        "SimpleBlock", struct.pack(">BhB", 0x80 | block.track, block.milliseconds - start, flags), block.data
    )


def _element(name: str, /, *content: bytes, **values: bytes | int | float) -> bytes:
    """Return an element that holds a child for each of `values`, and then `content`."""
    children = b"".join([*(_element(child, _encoded(value)) for child, value in values.items()), *content])
    return _opening(name, len(children)) + children


def _encoded(value: bytes | int | float) -> bytes:
    return value if isinstance(value, bytes) else struct.pack(">d" if isinstance(value, float) else ">Q", value)


def _opening(name: str, size: int) -> bytes:
    """Return an element's id and size. The segment's size has a fixed width, since it is written again at the end."""
    width = 8 if name == "Segment" else (size + 1).bit_length() // 7 + 1
    return _IDS[name].to_bytes(4).lstrip(b"\0") + (size | 1 << 7 * width).to_bytes(width)
