import os

import pytest

from realact.base.disk import replace_whole


def test_two_sites_whose_links_share_a_name_and_a_folder_keep_their_own_files(tmp_path, monkeypatch):
    hall, foyer = tmp_path / "hall" / "summary.csv", tmp_path / "foyer" / "summary.csv"
    for link in (hall, foyer):
        link.parent.mkdir()
        try:
            link.symlink_to(tmp_path / f"{link.parent.name}.csv")
        except OSError:
            pytest.skip("this account may not make links")

    def write_the_other_meanwhile(_):
        monkeypatch.undo()
        replace_whole(foyer, b"foyer")

    monkeypatch.setattr(os, "fsync", write_the_other_meanwhile)
    replace_whole(hall, b"hall")
    assert [(link.is_symlink(), link.read_bytes()) for link in (hall, foyer)] == [(True, b"hall"), (True, b"foyer")]
