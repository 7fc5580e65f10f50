from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sensor_harness import played

from realact.base.errors import InputError
from realact.messages.inputs import Status
from realact.messages.sensing import Frame
from realact.sensors.emg.smiles import SmileMeter


def levels(path, **keys):
    return [(each.time, each.bodies[0].face.smile) for each in played(path, **keys) if isinstance(each, Frame)]


def onsets(timed):
    return [next(run)[0] for smiling, run in groupby(timed, key=lambda each: each[1] >= 0.5) if smiling]


def measure(samples, rate):
    meter = SmileMeter(rate, len(samples[0]), None, 1.0)
    return [(n / rate, level) for n, sample in enumerate(samples) if (level := meter.add(sample)) is not None]


def test_posed_smiles_are_told_from_six_other_expressions(data):
    files = sorted((data / "emg").glob("posed_*.csv"))
    found = np.array([level >= 0.5 for file in files for _, level in levels(file)])
    smiles = np.concatenate([np.loadtxt(file, delimiter=",", skiprows=1)[:, -1] == 2 for file in files])
    assert found[smiles].mean() >= 0.95 and found[~smiles].mean() <= 0.03


def test_a_viewer_who_smiles_at_happy_faces_is_seen_to(data):
    file = data / "emg/passive_s11.csv"
    shown = np.flatnonzero(np.diff(np.loadtxt(file, delimiter=",", skiprows=1)[:, 2]) == 2) / 100
    smiles = onsets(levels(file))
    assert len(shown) == 4 and all(any(0 < smile - time < 5 for smile in smiles) for time in shown)
    assert "100 rows a second" in next(each for each in played(file) if isinstance(each, Status)).detail


@pytest.mark.parametrize("unit", [1e-6, 1e3])
def test_drift_is_followed_in_any_unit(unit):
    time = np.arange(600 * 20) / 20
    rest = unit * 5 ** (time / 600) * np.random.default_rng(0).lognormal(0, 0.1, len(time))
    signal = rest * np.where((time % 200 >= 100) & (time % 200 < 103), 3, 1)
    assert onsets(measure(signal[:, None].tolist(), 20)) == pytest.approx([100, 300, 500], abs=0.2)


def test_raw_emg_with_offset_hum_and_sway():
    time = np.arange(10_000) / 1000
    muscle = np.random.default_rng(0).normal(size=len(time)) * np.where((time > 6) & (time < 7), 8, 1)
    signal = 512 + 40 * np.sin(2 * time) + 5 * np.sin(2 * np.pi * 50 * time) + muscle
    assert onsets(measure(signal[:, None].tolist(), 1000)) == pytest.approx([6.05], abs=0.06)


def test_neither_a_frown_nor_a_lead_that_comes_back_is_a_smile():
    assert not onsets(measure([[1, 1]] * 60 + [[3, 9]] * 20 + [[0, 0]] * 2000 + [[1, 1]] * 20, 20))


ROWS = [(n / 20, 4.5 if 60 <= n < 80 else 1.5) for n in range(100)]


@pytest.mark.parametrize(
    ("heading", "row", "keys"),
    [
        ("t,zygomaticus,corrugator", "{t},{v},".format, {}),
        ("\ufeffZygomaticus EMG, session 2\r\n\r\nTime (ms);Zygomaticus (µV)", lambda t, v: f"{1000 * t:g};{v}", {}),
        ("ZYGOMATICUS MAJOR", lambda t, v: str(v).replace(".", ","), {"rate": 20}),
        ("time\tCH1\tnote", "{t}\t{v}\tx".format, {"columns": {"ch1": "zygomaticus"}}),
    ],
)
def test_tables_as_people_save_them(heading, row, keys, tmp_path):
    (tmp_path / "a.csv").write_text("\n".join([heading, *(row(t=t, v=v) for t, v in ROWS)]), "utf-8")
    assert onsets(levels(tmp_path / "a.csv", **keys)) == [3.05]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("t,zygomaticus\n0,1\n0.1,high", "line 3: 'high'"),
        ("t,zygomaticus\n0,1\n0.2,1\n0.1,1", "line 4: time runs backward"),
        ("t,zygomaticus\n0,1\n0,1", "set `rate`"),
        ("zygomaticus,cheek\n1,1", "keep one"),
        ("zygomaticus,corrugator\n", "hardly any readings"),
    ],
)
def test_a_bad_table_gets_its_place_and_remedy(text, problem, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=problem):
        played(tmp_path / "a.csv")


@given(st.lists(st.floats(-1e12, 1e12), max_size=60), st.sampled_from([1, 4, 20, 250]))
def test_any_signal_gives_levels_in_range(readings, rate):
    assert all(0 <= level <= 1 for _, level in measure([[0.0], *([each] for each in readings)], rate))
