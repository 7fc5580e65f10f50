"""Against stand-ins for the two libraries, with real photos in the colour picture and the real models."""

import asyncio
import math
import sys

import cv2
import numpy as np
import pytest
from sensor_harness import listening
from stand_ins.scene import FOCAL, HEIGHT, WIDTH, Scene, pixel
from support import ROOT

from realact.app.build import open_sensors
from realact.base.errors import RunError
from realact.engine.scenarios.focus import interest
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.inputs import Status
from realact.messages.sensing import Face, Frame, Hand, Sensing, Unseen
from realact.runtime.host import serve
from realact.runtime.ports import Observer
from realact.sensors.kinect import v2
from realact.sensors.kinect.azure import AzureKinect
from realact.sensors.kinect.skeleton_reader import SkeletonReader
from realact.sensors.settings import SensorSettings
from realact.site.loading import load_site

HEAD, PALM = (0.0, 0.6, 2.0), (0.4, 0.1, 1.8)
PLAYER = {
    "head": HEAD,
    "right_elbow": (0.2, 0.05, 1.95),
    "right_hand": PALM,
    "left_elbow": (-0.22, 0.05, 2.0),
    "left_hand": (-0.24, -0.28, 2.0),
}
HANDS = {
    "rock": "rps/rpscv/rock_3MSy75FXVzhhLg77.jpg",
    "paper": "rps/rpscv/paper_04l5I8TqdzF9WDMJ.jpg",
    "scissors": "rps/hagrid/scissors_peace_inverted_10.jpg",
}
CAMERAS = pytest.mark.parametrize("address", ["kinect", "azure-kinect"])


@pytest.fixture
def show(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests/stand_ins")
    yield lambda scene: scene.show(tmp_path, monkeypatch)
    vars(np).pop("object", None)
    for name in [name for name in sys.modules if name.startswith("pykinect")]:
        del sys.modules[name]


def room(*photos):
    """Each photo is pasted at a point in space, so many metres wide."""
    picture = np.full((HEIGHT, WIDTH, 3), 120, np.uint8)
    for path, point, metres in photos:
        photo = cv2.imread(str(path))
        scale, (x, y) = FOCAL * metres / point[2] / photo.shape[1], pixel(point)
        place = np.array([[scale, 0, x - scale * photo.shape[1] / 2], [0, scale, y - scale * photo.shape[0] / 2]])
        cv2.warpAffine(photo, place, (WIDTH, HEIGHT), picture, borderMode=cv2.BORDER_TRANSPARENT)
    return picture


def look(address, wanted=None, face=True, **keys):
    camera = v2.KinectV2() if address == "kinect" else AzureKinect(address, 0, None)
    reader = SkeletonReader(SensorSettings(address=address, **keys), camera, face)
    camera.start()
    return reader.frame(camera.skeletons(), 1.0, wanted or interest("everything")).bodies


@CAMERAS
@pytest.mark.parametrize("shape", HANDS)
def test_the_colour_picture_gives_the_throw(address, shape, show, data):
    show(Scene({1: PLAYER}, room((data / HANDS[shape], PALM, 0.3)), right_hand_state=3))
    (body,) = look(address, interest("throw"))
    assert (body.right_hand.shape, body.right_hand.position) == (shape, (0.4, 1.1, 1.8))
    assert (body.left_hand, body.face) == (Unseen.ABSENT, Unseen.NOT_EXAMINED)


@CAMERAS
@pytest.mark.parametrize(("photo", "smiling"), [("file0006.jpg", True), ("file2163.jpg", False)])
def test_the_colour_picture_gives_the_smile_unless_faces_are_off(address, photo, smiling, show, data):
    show(Scene({1: PLAYER}, room((data / "smile" / photo, HEAD, 0.3))))
    (body,) = look(address, interest("standing"))
    assert isinstance(body.face, Face) and (body.face.smile >= 0.5) == smiling
    assert body.right_hand is Unseen.NOT_EXAMINED
    assert look(address, face=False)[0].face is Unseen.NOT_EXAMINED


@pytest.mark.parametrize(("state", "shape"), [(2, "paper"), (3, "rock"), (4, "scissors"), (0, None)])
def test_in_the_dark_the_kinects_own_hand_state_counts(state, shape, show):
    show(Scene({1: PLAYER}, right_hand_state=state))
    assert look("kinect")[0].right_hand == (Hand(shape, 0.9, (0.4, 1.1, 1.8)) if shape else Unseen.ABSENT)


@CAMERAS
def test_tilt_comes_from_the_floor_unless_the_site_gives_a_height(address, show):
    down = math.radians(-20)
    show(Scene({1: {"head": (0.5, 0.0, 2.0)}}, up=(0, math.cos(down), math.sin(down)), height=2.3))
    height = 2.3 if address == "kinect" else 1.0
    expected = (0.5, height + 2 * math.sin(down), 2 * math.cos(down))
    assert look(address)[0].position == pytest.approx(expected, abs=1e-3)
    assert look(address, height=1.5)[0].position == (0.5, 1.5, 2.0)


@CAMERAS
def test_only_the_partner_is_examined_and_joints_out_of_the_picture_do_no_harm(address, show):
    odd = {"head": (3.0, 0.5, 1.0), "right_hand": (0.0, 0.0, 0.0), "neck": (math.nan, 0, 1)}
    show(Scene({5: PLAYER, 9: odd, 11: {"neck": (0, 0, 3)}}))
    near, far = look(address, interest(Sensing(face=10, hands=15), ((address, 9),)))
    assert (near.track, near.face, set(near.joints)) == (5, Unseen.NOT_EXAMINED, set(PLAYER))
    assert (far.track, far.face, far.right_hand, "neck" in far.joints) == (9, Unseen.ABSENT, Unseen.ABSENT, False)


@pytest.mark.parametrize("fault", [{"converts_accelerometer": False}, {"up": (0, -0.01, 0)}, {"up": (math.nan, 1, 0)}])
def test_a_reading_that_cannot_be_gravity_leaves_visitors_upright(fault, show):
    show(Scene({1: PLAYER}, **fault))
    assert look("femto")[0].position == (0, 1.6, 2)


async def test_a_camera_that_cannot_tell_its_tilt_says_so(show):
    show(Scene({1: PLAYER}, converts_accelerometer=False))
    async with listening("femto") as heard:
        assert "realact calibrate" in (await heard.working()).detail


def test_a_kinect_that_sends_nothing_says_what_to_check(show, monkeypatch):
    monkeypatch.setattr(v2, "FIRST_FRAME_SECONDS", 0.01)
    show(Scene(frames=0))
    with pytest.raises(RunError, match="USB 3"):
        look("kinect")


@pytest.mark.parametrize(("address", "remedy"), [("kinect", "Runtime 2"), ("femto", "K4A wrapper.*orbbec.dll")])
async def test_a_missing_driver_stops_start_up_with_the_remedy(address, remedy, show):
    show(Scene(has_driver=False))
    with pytest.raises(RunError, match=remedy):
        async with listening(address, library="orbbec.dll"):
            pass


async def test_an_unplugged_camera_is_reported_and_comes_back(show, capfd):
    show(Scene({1: PLAYER}, frames=3))
    async with listening("azure-kinect") as heard:
        assert (await heard.until(Frame)).sensor == "azure-kinect"
        show(Scene({2: PLAYER}))
        assert "cables" in (await heard.working(False)).detail
        await heard.until(Frame, lambda frame: frame.bodies[0].track == 2)
        assert heard.all(Status)[-1].working
    assert capfd.readouterr().out == ""


async def test_a_kinect_alone_plays_a_round(show, data):
    show(Scene({1: PLAYER}, room((data / HANDS["scissors"], PALM, 0.3)), height=1.0))
    site, rounds = load_site(sensors=["kinect"], realizers=["none"]), asyncio.Queue()

    class Scorer(Observer):
        def observe(self, step):
            for output in step.outputs:
                if isinstance(output, Round) and output.visitor:
                    rounds.put_nowait(output)

    game = asyncio.create_task(serve(site.engine(), [*open_sensors(site, live=True), Scorer()]))
    try:
        assert (await asyncio.wait_for(rounds.get(), 200)).visitor == "scissors"
    finally:
        game.cancel()
        await asyncio.wait([game])
