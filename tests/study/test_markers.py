import asyncio

import pytest
from study_harness import SMALL, lab_of, served_lab, written
from support import need

from realact.messages.outputs import Display
from realact.study.live.markers import STREAM, Markers


@pytest.mark.parametrize(("frame_seconds", "word"), [(0.04, "shown"), (None, "performed")])
async def test_a_throw_is_stamped_when_the_frame_that_holds_it_has_been_drawn(tmp_path, frame_seconds, word):
    stamps = {}
    with lab_of(written(tmp_path), realizer="stage") as lab:
        markers = Markers(lambda marker, age: stamps.update({marker: lab.now() - age}), "stage")
        await markers.run(lab)
        lab.rig.parts.append(markers)
        lab.pass_time(100)
        lab.begin()
        lab.run_to("go")
        beat = lab.gave(Display)[-1].beats[-1]
        while lab.now() < beat + 3:
            lab.pass_time(frame_seconds or 1)
            if frame_seconds:
                markers.note_pose(lab.now())
        assert stamps[f"block_start/P001/game/{lab.procedure.session.block.condition}"] == 100
    assert stamps["requested/game.throw"] == pytest.approx(beat - 0.5)
    late = stamps[f"{word}/game.throw/stroke"] - beat
    assert 0.039 < late < 0.081 if frame_seconds else late == pytest.approx(0, abs=0.002)


async def test_markers_reach_a_real_inlet_on_its_own_clock(tmp_path, monkeypatch):
    # Keeps LSL's discovery on this machine.
    config = "[ports]\nIPv6 = disable\n[multicast]\nResolveScope = machine\nMachineAddresses = {127.0.0.1}\n"
    (tmp_path / "lsl.cfg").write_text(config)
    monkeypatch.setenv("LSLAPICFG", str(tmp_path / "lsl.cfg"))
    try:
        import pylsl
    except (ImportError, RuntimeError):
        need(False, "liblsl, which pylsl's wheel for Linux on ARM lacks; .ci/run shows where to get it")
    async with served_lab(written(tmp_path, "lsl = true\n" + SMALL), realizer="stage") as lab:
        inlet = pylsl.StreamInlet((await asyncio.to_thread(pylsl.resolve_byprop, "name", STREAM, 1, 60))[0])
        await asyncio.to_thread(inlet.open_stream, 60)
        lab.begin()
        lab.run_to("hands")
        before = pylsl.local_clock()
        lab.throw("rock")
        after, stamps = pylsl.local_clock(), {}
        while not any(marker.startswith("round/1/") for marker in stamps):
            (marker,), stamps[marker] = await asyncio.to_thread(inlet.pull_sample, 60)
        inlet.close_stream()
    assert next(iter(stamps)).startswith("block_start/P001/game/")
    assert before <= stamps["cue/throw/rock"] <= after
