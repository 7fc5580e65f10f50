"""The sign says what the settings do, no more and no less."""

import re

import pytest

from realact.app.monitoring.privacy import privacy_sign
from realact.base.errors import InputError
from realact.site.loading import SiteConfig


def sign(own_files=False, **table):
    made = privacy_sign(SiteConfig.from_table(table, "test"), own_files=own_files)
    return " ".join(text for texts in made.sections.values() for text in texts)


CLAIMS = {
    "A camera finds": ({}, {"sensors": ["kinect"]}),
    "A depth camera": ({"sensors": ["femto"]}, {}),
    "A camera above you": ({"sensors": ["overhead"]}, {}),
    "A microphone measures": ({"sensors": ["webcam", "microphone"]}, {}),
    "No camera or microphone": ({"sensors": ["none"]}, {"sensors": ["osc://127.0.0.1:9000"]}),
    "It detects whether you smile": ({}, {"perception": {"face": False}}),
    "It does not look for smiles": ({"sensors": ["overhead"]}, {}),
    "copies how large": ({"character": {"expressivity": {"adopt": 0.5}}}, {}),
    "While the exhibit is closed": ({"hours": {"monday": "closed"}}, {}),
    "movements and smiles are not stored": ({}, {"storage": {"recordings": "kept"}}),
    "So is how much you smile. They are deleted after about 8 days": (
        {"storage": {"recordings": "kept", "keep_days": 7}},
        {"storage": {"recordings": "kept", "keep_days": 7}, "perception": {"face": False}},
    ),
    "times of visits": ({"storage": {"logs": "kept"}}, {}),
    "Nothing about you leaves": ({"realizers": ["tcp://localhost:1"]}, {"realizers": ["osc://lights.example:1"]}),
    "live stick figure": ({"stage": {"host": "0.0.0.0"}}, {}),
    "monitoring system": ({"staff": {"mqtt": "mqtt://127.0.0.1"}}, {}),
    "run by The Museum": ({"staff": {"operator": "The Museum"}}, {}),
}


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_claim_is_made_only_where_it_is_true(claim):
    true, false = CLAIMS[claim]
    assert claim in sign(**true)
    assert claim not in sign(**false)
    assert not re.search("happy|emotion|feel|mood", sign(**true))


def test_a_recording_by_flag_is_owned_up_to_and_promises_no_deletion():
    assert "are stored with the time" in sign(own_files=True)
    assert "deleted" not in sign(own_files=True, storage={"recordings": "kept"})


@pytest.mark.parametrize(
    ("table", "remedy"),
    [
        ({"name": "Hall #2"}, "staff.name: .* cannot hold '#'"),
        ({"name": "a/b"}, "cannot hold '/'"),
        ({"mqtt": "broker:1883"}, "mqtt://HOST:PORT"),
        ({"mqtt": "mqtt://127.0.0.1/a/+"}, "single topic"),
        ({"mqtt": "mqtt://me:secret@127.0.0.1"}, "REALACT_BROKER_USER"),
        ({"summary": True}, "name a .csv file"),
        ({"summary": "daily.xlsx"}, "name a .csv file"),
    ],
)
def test_a_mistake_under_staff_gets_its_remedy(table, remedy):
    with pytest.raises(InputError, match=remedy) as refusal:
        sign(staff=table)
    assert "secret" not in str(refusal.value)


def test_a_rehearsals_sign_is_not_to_be_printed():
    real, rehearsed = (privacy_sign(SiteConfig.from_table({"sensors": [each]}, "")) for each in ("webcam", "visitor"))
    assert "rehearsal" in rehearsed.notes[0]
    assert "rehearsal" not in real.as_text()
