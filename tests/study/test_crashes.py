import random

from kill_study import KilledRun, live_and_die


async def test_a_kill_just_after_a_confirmation_loses_nothing(tmp_path):
    for seed, (kind, after) in enumerate([("answers", 7), ("rounds", 1), ("answers", 3)]):
        counts = await live_and_die(tmp_path, KilledRun(random.Random(seed), kind=kind, after=after))
        assert counts[kind] >= after
        assert counts["lost"] == 0
