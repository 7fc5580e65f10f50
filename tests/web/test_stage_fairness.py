"""What a stage page may do to the game, whatever it sends."""

import pytest
from page_harness import news_of, page_socket, theatre, until

from realact.engine.scenarios.rps.outputs import Round
from realact.messages.inputs import Command
from realact.messages.outputs import Phase
from realact.messages.sensing import Cue

pytestmark = pytest.mark.asyncio


@pytest.mark.parametrize(("path", "counted"), [("stage/socket", None), ("console/socket", "rock")])
async def test_only_an_operator_can_give_a_hand_once_the_characters_shows(tmp_path, path, counted):
    async with theatre(tmp_path, with_stage=False) as show, page_socket(show, path) as socket:
        show.submit(Cue("arrive", 0))
        show.run_to("hands")
        await socket.send_json({"do": "throw", "hand": "rock"})
        await socket.send_json({"do": "smile"})
        await until(lambda: show.got(Cue)[-1].cue == "smile")
        show.run_to("result")
    assert show.gave(Round)[0].visitor == counted


async def test_the_game_waits_until_the_last_page_that_holds_it_has_gone(tmp_path):
    async with theatre(tmp_path, with_stage=False) as show:
        show.submit(Cue("arrive", 0))
        show.run_to("ready")
        async with page_socket(show, "stage/socket") as first, page_socket(show, "stage/socket") as second:
            for socket, action in (first, "hold_game"), (second, "hold_game"), (first, "release_game"):
                await socket.send_json({"do": action})
                await socket.send_json({"do": "nothing"})
                await news_of(socket, "refused")
            assert show.gave(Phase)[-1].phase == "paused"
        await until(lambda: show.gave(Phase)[-1].phase == "ready")
    assert [each.name for each in show.got(Command)] == ["hold_game", "release_game"]
