"""The review page, which shows each round beside its moment of video and takes corrections at any later time."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from aiohttp import web
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from realact.base.errors import RunError
from realact.study.live import corrections
from realact.study.live.actions import Correct
from realact.study.rows import BlockRow, EventRow, ParticipantRow, RoundRow
from realact.study.store import Store
from realact.web.avatar import STATIC
from realact.web.files import CONTENT_TYPES

PAGE = STATIC / "review" / "index.html"
LOGGED = ("corrected", "repeated", "dropped", "excluded", "reinstated")
# A browser must keep nothing that `study erase` could not reach.
UNCACHED = {"Cache-Control": "no-store"}


class _SetStanding(BaseModel):
    model_config = Correct.model_config

    do: Literal["exclude", "reinstate"]
    participant: str
    reason: str = Field("", max_length=500)


_CHANGES: TypeAdapter[Correct | _SetStanding] = TypeAdapter(
    Annotated[Correct | _SetStanding, Field(discriminator="do")]
)


def review_routes(store: Store, changed: Callable[[], None] = lambda: None) -> list[web.RouteDef]:
    """Return the routes under /review. `changed` is called after each change to the data."""
    review = _Review(store, changed)
    return [
        web.get("/review", review.send_page),
        web.get("/review/participants", review.send_participants),
        web.get("/review/participants/{code}", review.send_participant),
        web.get("/review/picture/{block:[0-9]{1,15}}/{milliseconds:[0-9]{1,9}}", review.send_picture),
        web.post("/review/change", review.change),
    ]


class _Review:
    def __init__(self, store: Store, changed: Callable[[], None]) -> None:
        self._store, self._changed = store, changed
        # One picture at a time, so that a session under way keeps its share of the processor.
        self._decoding = asyncio.Lock()

    async def send_page(self, _request: web.Request) -> web.FileResponse:
        return web.FileResponse(PAGE, headers={"Content-Type": CONTENT_TYPES[".html"]})

    async def send_participants(self, _request: web.Request) -> web.Response:
        store = self._store
        people = [{"id": who.id, "status": who.status} for who in store.rows(ParticipantRow)]
        study = {"title": store.design().title, "kind": store.kind, "read_only": store.read_only}
        return web.json_response(study | {"participants": people}, headers=UNCACHED)

    async def send_participant(self, request: web.Request) -> web.Response:
        """Send the rounds without their conditions, which could sway whoever judges a hand."""
        store, who = self._store, self._participant(request.match_info["code"])
        games = [self._game(block) for block in store.rows(BlockRow, participant=who.id)]
        log = [
            {"at": event.at, "block": event.block, "event": event.event, "detail": event.detail}
            for event in store.rows(EventRow, participant=who.id)
            if event.event in LOGGED
        ]
        standing = {"id": who.id, "status": who.status, "note": who.note}
        return web.json_response(
            standing | {"games": [game for game in games if game["rounds"]], "log": log}, headers=UNCACHED
        )

    async def send_picture(self, request: web.Request) -> web.Response:
        seconds = int(request.match_info["milliseconds"]) / 1000
        for block in self._store.rows(BlockRow, id=int(request.match_info["block"])):
            if video := self._video(block):
                async with self._decoding:
                    picture = await asyncio.to_thread(_picture_at, video, seconds)
                if picture:
                    return web.Response(body=picture, content_type="image/jpeg", headers=UNCACHED)
        raise web.HTTPNotFound(text="This moment was not filmed.")

    async def change(self, request: web.Request) -> web.Response:
        if self._store.read_only:
            raise web.HTTPConflict(text="This data is read-only.")
        try:
            change = _CHANGES.validate_json(await request.read())
            self._correct(change) if isinstance(change, Correct) else self._set_standing(change)
        except ValidationError as error:
            raise web.HTTPBadRequest(text="That is not a change that can be made here.") from error
        except RunError as error:
            raise web.HTTPInsufficientStorage(text=str(error)) from error
        self._changed()
        return web.Response(status=204)

    def _correct(self, change: Correct) -> None:
        played = next(iter(self._store.rows(RoundRow, id=change.round)), None)
        if played is None or played.visitor is None or played.repeated:
            raise web.HTTPConflict(text="That round does not count, so it cannot be corrected.")
        if change.hand != (played.corrected_visitor or played.visitor):
            corrections.correct(self._store, played, change.hand)

    def _set_standing(self, change: _SetStanding) -> None:
        who = self._participant(change.participant)
        if (change.do, who.status) == ("exclude", "complete"):
            corrections.remove(self._store, who, "excluded", change.reason)
        elif (change.do, who.status) == ("reinstate", "excluded"):
            corrections.reinstate(self._store, who)
        else:
            raise web.HTTPConflict(text=f"{who.id} is {who.status}, so nothing was changed.")

    def _participant(self, code: str) -> ParticipantRow:
        for who in self._store.rows(ParticipantRow, id=code):
            return who
        raise web.HTTPNotFound(text=f"There is no participant {code:.40}.")

    def _game(self, block: BlockRow) -> dict[str, Any]:
        return {
            "id": block.id,
            "name": f"{block.position}. {block.name}",
            "counts": block.status != "interrupted" and not block.practice,
            "filmed": bool(self._video(block)),
            "rounds": [asdict(played) for played in self._store.rows(RoundRow, block=block.id)],
        }

    def _video(self, block: BlockRow) -> Path | None:
        """Find the block's video, which is never outside the data's folder, whatever the database says."""
        folder = self._store.folder.resolve()
        path = (folder / (block.video or "")).resolve()
        return path if path.is_relative_to(folder) and path.is_file() else None


def _picture_at(video: Path, seconds: float) -> bytes | None:
    """Give one frame of a Motion JPEG file as it is stored, since browsers do not play such files.

    Frames are counted, because in a film that a kill cut short, seeking always lands on the first.
    """
    import cv2

    from realact.sensors.vision.files import ffmpeg_name
    from realact.sensors.vision.filming import FPS

    undecoded = cv2.VideoCapture(ffmpeg_name(video), cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1])
    try:
        reached = all(undecoded.grab() for _ in range(round(seconds * FPS) + 1))
        return undecoded.retrieve()[1].tobytes() if reached else None
    finally:
        undecoded.release()
