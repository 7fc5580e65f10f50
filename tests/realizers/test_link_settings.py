import pytest
from hypothesis import given
from hypothesis import strategies as st

from realact.base.errors import InputError
from realact.realizers.descriptor import REALIZERS
from realact.realizers.settings import RealizerSettings


def read(table):
    return RealizerSettings.from_table(table, "site.toml")


@pytest.mark.parametrize(
    ("address", "kind", "port", "path"),
    [
        ("TCP://localhost:7500", "tcp", 7500, ""),
        (" smartbody://10.0.0.2/ChrRachel", "smartbody", 61613, "ChrRachel"),
        ("asap://[::1]", "asap", 7500, ""),
        ("greta://lab:1234/greta.BML", "greta", 1234, "greta.BML"),
        ("mqtt://lab/hall/one", "mqtt", 1883, "hall/one"),
        ("vmc://127.0.0.1/", "vmc", 39539, ""),
    ],
)
def test_an_address_alone_is_enough_and_survives_a_recording(address, kind, port, path):
    settings = read(address)
    assert (settings.kind, settings.peer.port, settings.peer.path) == (kind, port, path)
    assert read(settings.model_dump(mode="json")) == settings


@pytest.mark.parametrize(
    ("table", "remedy"),
    [
        ("smartbdy://h:1/Brad", "did you mean 'smartbody'"),
        ("smartbody", "smartbody://HOST:PORT/CHARACTER"),
        ("tcp://h", "has no port"),
        ("tcp://h:99999", "not an address"),
        ("tcp://a..b:1", "not a host's name"),
        ("smartbody://h:1/Chr%20Brad", "plain name"),
        ("greta://h:1/a%0Ab", "plain name"),
        ("mqtt://h:1/bml/#", "plain name"),
        ({"address": "tcp://h:1", "delay": 0}, "'delay' is only for smartbody"),
        ({"address": "smartbody://h", "scope": "a' OR 'b"}, "not a topic's name"),
    ],
)
def test_a_mistake_says_the_remedy(table, remedy):
    with pytest.raises(InputError, match=f"site.toml.*{remedy}"):
        read(table)


@pytest.mark.parametrize("address", ["mqtt://me:hunter2@h/t", "mqt://me:hunter2@h", "me:hunter2@h:1"])
def test_a_password_in_an_address_is_refused_and_not_repeated(address):
    with pytest.raises(InputError) as refusal:
        read(address)
    assert "hunter2" not in str(refusal.value)


@given(st.sampled_from(list(REALIZERS)), st.text(":/[]%.-a1 \né", max_size=12))
def test_any_address_is_either_refused_plainly_or_usable(kind, rest):
    try:
        peer = read(f"{kind}://{rest}").peer
    except InputError:
        return
    assert 0 < peer.port < 65536
    assert peer.host.isprintable()
