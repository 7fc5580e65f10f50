"""The viewer's modules in a real browser: retargeting, framing, quality and a lost context."""

import cv2
import numpy as np
import pytest
import pytest_asyncio
from aiohttp import web
from aiohttp.test_utils import TestServer
from avatar_files import VALID, VRM0, VRM1, rewritten
from scipy.spatial.transform import Rotation

from realact.character.affect import Affect
from realact.character.personality import Personality
from realact.character.style import style_of
from realact.motion.performer import Performer, Span
from realact.motion.pose import JOINTS
from realact.motion.skeleton import load_skeleton
from realact.realizers.stage_settings import BUILT_IN_AVATARS, StageSettings
from realact.web.avatar import STATIC, open_avatar

pytestmark = pytest.mark.asyncio(loop_scope="module")

LIMBS = [
    (side + start, side + end)
    for side in ("Left", "Right")
    for start, end in [
        *[("Arm", "ForeArm"), ("ForeArm", "Hand"), ("UpLeg", "Leg"), ("Leg", "Foot")],
        *[(f"Hand{finger}2", f"Hand{finger}3") for finger in ("Thumb", "Index", "Ring")],
    ]
]


class Stage:
    """A page with the viewer's modules at hand."""

    def __init__(self, page, files):
        self.page, self._files = page, files

    async def start(self, **options):
        await self.page.evaluate("options => { window.viewer = new Viewer(document.body, options) }", options)

    async def add(self, avatar, name="figure"):
        opened = open_avatar(StageSettings(avatar=avatar))
        self._files[opened.file.name] = opened.file
        script = "async ([name, url, about]) => { window[name] = await viewer.add(url, about) }"
        await self.page.evaluate(script, [name, f"/avatar/{opened.file.name}", opened.description])

    async def pose(self, clip, name="figure"):
        values = np.frombuffer(clip.frame_bytes(0), "<f4").tolist()
        await self.page.evaluate("([name, values]) => window[name].pose(new Float32Array(values))", [name, values])

    async def places(self):
        found = await self.page.evaluate("joints => joints.map(joint => figure.place(joint)?.toArray())", JOINTS)
        return {joint: np.array(place) for joint, place in zip(JOINTS, found, strict=True) if place}

    async def picture(self):
        return cv2.imdecode(np.frombuffer(await self.page.screenshot(), np.uint8), cv2.IMREAD_COLOR).astype(int)


@pytest_asyncio.fixture(loop_scope="module")
async def stage(page):
    async def blank(request):
        return web.Response(text="<body style='margin: 0; height: 100vh'>", content_type="text/html")

    async def avatar(request):
        return web.FileResponse(files[request.match_info["name"]])

    app, files = web.Application(), {}
    app.add_routes([web.get("/", blank), web.get("/avatar/{name}", avatar), web.static("/static", STATIC)])
    async with TestServer(app) as server:
        await page.goto(str(server.make_url("/")))
        await page.evaluate("""async () => {
            for (const name of ["viewer/viewer", "viewer/framing", "viewer/quality", "vendor/three"])
                Object.assign(window, await import(`/static/${name}.js`));
        }""")
        yield Stage(page, files)


def doing(lexeme=None, skeleton="woman", face=None, looking=(0.0, 1.6, 2.0)):
    performer = Performer(None, skeleton)
    performer.gaze(looking, Span(0, 0.5), "eyes")
    performer.face(face or {}, Span(0, 0.5))
    sync = performer.catalogue[lexeme or "WAVE"].sync
    if lexeme:
        performer.gesture(lexeme, [1 + time for time in sync.values()])
    return performer.pose(1 + sync["stroke"])


def worst_angle(places, clip):
    """Degrees between the avatar's limbs and our skeleton's."""
    ours = dict(zip(JOINTS, load_skeleton("woman").positions(clip)[0], strict=True))
    spans = [(places[b] - places[a], ours[b] - ours[a]) for a, b in LIMBS if a in places and b in places]
    assert len(spans) >= 8
    return max(np.degrees(np.arctan2(np.linalg.norm(np.cross(own, wanted)), own @ wanted)) for own, wanted in spans)


def shirt(picture):
    """Where the woman's teal blouse is."""
    blue, green, red = np.moveaxis(picture, -1, 0)
    return (green > red + 35) & (abs(green - blue) < 25)


async def test_a_built_in_characters_joints_land_where_python_has_them(stage):
    await stage.start(quality="lowest")
    for name in BUILT_IN_AVATARS:
        await stage.add(name)
        await stage.pose(clip := doing("SCISSORS", name))
        drawn = np.array(list((await stage.places()).values()))
        assert abs(drawn - load_skeleton(name).positions(clip)[0]).max() < 0.01


async def test_users_avatars_take_our_poses_and_stand_on_the_floor(stage, data):
    await stage.start(quality="lowest")
    for file in (VALID, VRM0, VRM1):
        await stage.add(data / "avatars" / file)
        await stage.pose(clip := doing("SCISSORS"))
        places = await stage.places()
        assert worst_angle(places, clip) < 1, file
        assert places["LeftArm"][0] > places["RightArm"][0], file
        assert 0 <= places["LeftFoot"][1] < 0.2 < 1.2 < places["Head"][1] < 1.6, file


async def test_centimetres_a_turned_back_and_missing_bones_make_no_difference(stage, data, tmp_path):
    def spoil(contents):
        scene = contents["scenes"][0]
        contents["nodes"].append({"children": scene["nodes"], "scale": [100] * 3, "rotation": [0, 1, 0, 0]})
        scene["nodes"] = [len(contents["nodes"]) - 1]
        for node in contents["nodes"]:
            if node.get("name") in ("Spine1", "Spine2", "Neck", "RightShoulder"):
                node["name"] = "unknown"

    await stage.start(quality="lowest")
    await stage.add(rewritten(data / "avatars" / VALID, tmp_path / "odd.glb", spoil))
    await stage.pose(clip := doing("BOW"))
    places = await stage.places()
    assert worst_angle(places, clip) < 1
    assert 1.2 < places["Head"][1] < 1.6


async def test_the_face_reaches_morph_targets_and_vrm_expressions(stage, data):
    await stage.page.set_viewport_size({"width": 120, "height": 160})
    await stage.start(quality="lowest")
    for file, view, unit in ((VALID, "face", 12), (VRM0, "face", 45), (VRM1, "front", 12)):
        await stage.add(data / "avatars" / file)
        pictures = []
        for face in ({}, {unit: 1.0}):
            await stage.pose(doing(face=face))
            await stage.page.evaluate("view => { viewer.view = view; return viewer.draw() }", view)
            pictures.append(await stage.picture())
        assert (abs(pictures[1] - pictures[0]) > 12).any(axis=-1).sum() > 30, file
        await stage.page.evaluate("viewer.remove(figure)")


async def test_the_gaze_turns_a_glbs_eye_bones_and_a_vrms_own_look_at(stage, data, tmp_path):
    def meter_shows_looking_left(contents):
        expressions = contents["extensions"]["VRMC_vrm"]["expressions"]["preset"]
        expressions["lookLeft"] = {"textureTransformBinds": expressions.pop("blink")["textureTransformBinds"][1:]}

    await stage.page.set_viewport_size({"width": 240, "height": 320})
    await stage.start(quality="lowest")
    await stage.add(data / "avatars" / VALID)
    turns = []
    for x in (0.0, 1.0):
        await stage.pose(doing(looking=(x, 1.6, 2.0)))
        script = "figure.object.getObjectByName('LeftEye').getWorldQuaternion(new THREE.Quaternion()).toArray()"
        turns.append(Rotation.from_quat(await stage.page.evaluate(script)))
    assert (turns[1] * turns[0].inv()).as_rotvec(degrees=True) == pytest.approx([0, 27, 0], abs=4)

    await stage.page.evaluate("viewer.remove(figure)")
    await stage.add(rewritten(data / "avatars" / VRM1, tmp_path / "eyes.vrm", meter_shows_looking_left))
    lit = []
    for x in (-1.0, 1.0):
        await stage.pose(doing(looking=(x, 1.6, 2.0)))
        await stage.page.evaluate("viewer.draw()")
        lit.append((await stage.picture()).max(axis=-1).clip(0, 60).sum())
    assert lit[1] > lit[0] + 1000


@pytest.mark.parametrize("skeleton", BUILT_IN_AVATARS)
async def test_an_extraverts_throws_and_cheers_stay_in_frame_after_a_step_forward(stage, skeleton):
    paths = []
    for lexeme in ("PUMP", "ROCK", "PAPER", "SCISSORS", "CHEER"):
        performer = Performer(None, skeleton)
        performer.rest(style_of(Personality.parse("HEHS"), Affect(0.8, 0.6)), Span(0, 0.5))
        performer.walk("forward", 0, 1.5)
        sync = performer.catalogue[lexeme].sync
        performer.gesture(lexeme, [3 + time for time in sync.values()])
        paths.append(
            load_skeleton(skeleton).positions(performer.clip(3 + np.linspace(sync["ready"], sync["relax"], 12)))
        )
    places = np.concatenate(paths)
    fingers = places[:, [index for index, joint in enumerate(JOINTS) if joint.startswith("RightHand")]].reshape(-1, 3)
    with_flesh = np.concatenate([np.add(fingers, (-0.025, 0.025, 0)), np.add(fingers, (0.025, -0.025, 0))])
    eyes = places[0, JOINTS.index("LeftEye"), 1]
    for aspect in (9 / 16, 3 / 4, 16 / 9):
        farthest = await stage.page.evaluate(
            """([points, eyeHeight, aspect]) => {
                const camera = new THREE.PerspectiveCamera();
                lookThrough(camera, windowFor("stage", { eyeHeight }, aspect, null));
                camera.updateMatrixWorld();
                const seen = points.map(point => new THREE.Vector3(...point).project(camera));
                return Math.max(...seen.flatMap(({ x, y }) => [Math.abs(x), Math.abs(y)]));
            }""",
            [with_flesh.tolist(), eyes, aspect],
        )
        assert farthest < 1


async def test_on_a_measured_screen_the_character_is_life_size(stage):
    await stage.page.set_viewport_size({"width": 120, "height": 200})
    await stage.start(quality="lowest", screen={"width": 0.6, "height": 1.0, "bottom": 0.9})
    await stage.add("woman")
    await stage.pose(doing())
    await stage.page.evaluate("viewer.draw()")
    blue, _, red = np.moveaxis(await stage.picture(), -1, 0)
    crown = 1.9 - np.flatnonzero((red > blue).any(axis=1))[0] / 200
    assert crown == pytest.approx(1.7, abs=0.03)


async def test_two_figures_get_a_column_each_and_come_back_after_a_lost_context(stage):
    await stage.page.set_viewport_size({"width": 240, "height": 160})
    await stage.start()
    await stage.add("man", "left")
    await stage.add("woman", "right")
    await stage.pose(doing(skeleton="man"), "left")
    await stage.pose(doing(), "right")
    await stage.page.evaluate("viewer.draw()")
    before = await stage.picture()
    assert shirt(before)[:, :120].sum() < 20 < 300 < shirt(before)[:, 120:].sum()

    await stage.page.evaluate("""() => {
        window.lost = document.querySelector("canvas");
        lost.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
        return viewer.draw();
    }""")
    await stage.page.wait_for_function("!lost.isConnected && document.querySelector('canvas')")
    await stage.page.evaluate("viewer.draw()")
    assert abs(await stage.picture() - before).mean() < 1
    assert await stage.page.evaluate("viewer.dispose(), document.querySelectorAll('canvas').length") == 0


async def test_quality_drops_while_frames_are_slow_and_is_tried_again_ever_more_rarely(stage):
    changes = await stage.page.evaluate("""() => {
        const costs = { high: 0.2, medium: 0.08, low: 0.008, lowest: 0.004 };
        const governor = new Governor("high"), changes = [];
        for (let now = 0, level = "high"; now < 400; now += Math.max(costs[level], 1 / 60)) {
            governor.record(costs[level], now);
            if (governor.level !== level) changes.push([(level = governor.level), now]);
        }
        return changes;
    }""")
    levels, times = zip(*changes, strict=True)
    assert levels == ("medium", "low", "medium", "low", "medium", "low")
    assert times[1] < 5
    assert times[4] - times[3] > 3 * (times[2] - times[1])


FARTHEST_VERTEX = """() => {
    const meshes = figure.object.getObjectsByProperty("isMesh", true);
    const [own, wanted] = [0, 1].map(() => new THREE.Vector3());
    return meshes.filter((mesh) => mesh.isSkinnedMesh).map((skinned) => {
        const { uv, position } = skinned.geometry.attributes;
        const cheap = meshes.find((mesh) => !mesh.isSkinnedMesh && mesh.geometry.attributes.uv === uv);
        let farthest = 0;
        for (let at = 0; at < position.count; at++) {
            const distance = cheap.getVertexPosition(at, own).distanceTo(skinned.getVertexPosition(at, wanted));
            farthest = Math.max(farthest, distance);
        }
        return farthest;
    });
}"""


async def test_every_vertex_is_where_threes_own_skinning_puts_it_even_after_a_change_of_quality(stage):
    await stage.start(quality="high")
    await stage.add("man")
    await stage.pose(doing("SCISSORS", "man", face={12: 0.8, 26: 0.6, 1: 1.0}))
    await stage.page.evaluate("figure.setQuality(QUALITIES.low)")
    distances = await stage.page.evaluate(FARTHEST_VERTEX)
    assert len(distances) > 10
    assert np.max(distances) < 1e-4
