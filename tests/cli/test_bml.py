import json
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from stage_harness import StagePlayback
from support import REALACT, ROOT, free_port, realact

from realact.bml.reader import read_block

TWO_BLOCKS = """<?xml version="1.0" encoding="UTF-8"?>
<bml id="b1"><head id="nod" lexeme="NOD" start="0" stroke="0.1" end="0.3"/></bml>
<bml id="b2" composition="APPEND"><gaze id="look" target="window" start="0" end="0.2"/></bml>
"""


@pytest.fixture
def blocks(tmp_path):
    (path := tmp_path / "two.bml").write_text(TWO_BLOCKS, encoding="utf-8-sig", newline="\r\n")
    return path


def lines(trace, kind):
    return [line for line in map(json.loads, trace.splitlines()) if line["type"] == kind]


def test_virtual_play_writes_trace_and_motion(blocks, tmp_path):
    done = realact("bml", "play", blocks, "--virtual", "--trace", "-", "--bvh", tmp_path / "a.bvh")
    assert [(each["id"], read_block(each["xml"]).id) for each in lines(done.stdout, "block")] == [
        ("b1",) * 2,
        ("b2",) * 2,
    ]
    feedback = {each["id"]: each for each in lines(done.stdout, "feedback")}
    assert [feedback[name]["t"] for name in ("b1:start", "b1:nod:stroke", "b1:end", "b2:start")] == [0, 0.1, 0.3, 0.3]
    assert [(name, each["warning"]) for name, each in feedback.items() if "warning" in each] == [
        ("b2:look", "NO_SUCH_TARGET")
    ]
    assert "two.bml: b2:look: NO_SUCH_TARGET" in done.stderr
    assert re.search(r"Frames: 3\d\b", (tmp_path / "a.bvh").read_text())


def test_live_play_with_a_target_of_the_site(blocks, tmp_path):
    (site := tmp_path / "site.toml").write_text("[stage.targets]\nwindow = [2, 1.5, 1]")
    done = realact("bml", "play", blocks, "--site", site, "--trace", "-", "--port", 0, "--no-browser")
    feedback = lines(done.stdout, "feedback")
    assert ([each["id"] for each in feedback[-2:]], any("warning" in each for each in feedback)) == (
        ["b2:look:end", "b2:end"],
        False,
    )


def test_a_file_that_is_not_xml_is_bad_input_and_a_warning(tmp_path):
    (path := tmp_path / "bad.bml").write_text('<bml id="b1">\n<head>\n</bml>')
    done = realact("bml", "play", path, "--virtual", "--trace", "-", status=2)
    assert "bad.bml: line 3: not well-formed XML: expected </head>" in done.stderr
    assert [each["warning"] for each in lines(done.stdout, "feedback")] == ["PARSING_FAILURE"]


def test_a_faulty_target_flag_is_explained(blocks):
    assert "door=2,1.5,1" in realact("bml", "play", blocks, "--target", "door=2", status=2).stderr


@pytest.mark.parametrize("flags", [[], ["--virtual"]])
def test_blocks_reach_another_realizer_one_to_a_line(blocks, flags):
    def receive():
        with server.accept()[0] as connection, connection.makefile() as stream:
            return [read_block(line).id for line in stream]

    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        server.settimeout(120)
        received = pool.submit(receive)
        realact("bml", "play", blocks, "--realizer", f"tcp://127.0.0.1:{server.getsockname()[1]}", *flags)
        assert received.result() == ["b1", "b2"]


def test_a_realizer_that_is_not_there_fails_the_run(blocks):
    assert (
        "start the realizer first"
        in realact("bml", "play", blocks, "--realizer", f"tcp://127.0.0.1:{free_port()}", status=1).stderr
    )


def test_play_through_serve(blocks):
    command = [*REALACT, "bml", "serve", "--bml-port", "0", "--port", "0", "--no-browser", "--target", "window=2,1.5,1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(line.split()[1] for line in server.stderr if line.startswith("BML:"))
            feedback = lines(realact("bml", "play", blocks, "--realizer", address, "--trace", "-").stdout, "feedback")
        finally:
            server.terminate()
    assert {each["realizer"] for each in feedback} == {address}
    assert [each["id"] for each in feedback[-2:]] == ["b2:look:end", "b2:end"]


@pytest.mark.parametrize("file", sorted((ROOT / "bml").glob("*.bml")), ids=lambda file: file.name)
def test_the_sites_named_blocks_play(file):
    played = StagePlayback(file.read_text())
    assert (played.warnings, played.at[f"{file.stem}:end"] > 2) == ([], True)


def test_the_manuals_examples_play():
    examples = re.findall(r"```xml\n(<bml.*?)```", (ROOT / "docs" / "bml.md").read_text("utf-8"), re.DOTALL)
    assert examples
    assert [StagePlayback(xml).warnings for xml in examples] == [[]] * len(examples)
