"""Downloading, from a hub of our own on this machine."""

import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from realact.base.errors import RunError
from realact.cli.download import download_or_carry_on
from realact.voice import models

CONTENT = b"weights" * 1000


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The one file that the hub has."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in list(models.MODELS):
        monkeypatch.delitem(models.MODELS, name)
    pinned = models.ModelFile("tiny.onnx", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())
    monkeypatch.setitem(models.MODELS, "tiny", (pinned,))
    (tmp_path / "tiny.onnx").write_bytes(CONTENT)
    yield tmp_path / "tiny.onnx"
    server.shutdown()
    server.server_close()


def test_only_what_is_missing_or_damaged_is_fetched(served, tmp_path):
    folder = tmp_path / "models"
    assert [models.download(folder), models.download(folder)] == [len(CONTENT), 0]
    [path] = models.model_paths("tiny", folder)
    path.write_bytes(CONTENT.upper())
    assert models.download(folder)
    assert path.read_bytes() == CONTENT


@pytest.mark.parametrize("content", [CONTENT[:-1], CONTENT * 100, b"<html>Log in</html>"], ids=len)
def test_a_wrong_file_is_not_kept(served, tmp_path, content):
    served.write_bytes(content)
    with pytest.raises(RunError, match="wrong checksum"):
        models.download(tmp_path / "models")
    assert not list((tmp_path / "models/tiny").iterdir())


def test_a_run_carries_on_after_a_failed_download(served, tmp_path, capsys):
    served.unlink()
    download_or_carry_on(tmp_path / "models")
    assert "could not be fetched" in capsys.readouterr().err
    assert not models.is_installed("tiny", tmp_path / "models")
