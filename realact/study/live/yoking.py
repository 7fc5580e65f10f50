"""Times yoked smiles and movements: as many, and as spaced, as the character's answers to somebody else.

They answer nothing that this participant does.
"""

from realact.site.loading import SiteConfig
from realact.study.live.scorer import CHARACTER_MIRROR, CHARACTER_SMILE
from realact.study.rows import BlockRow, EventRow
from realact.study.store import Store

# Another participant's before their own, and the latest first.
_DONOR = """
    SELECT blocks.id FROM blocks JOIN participants ON participants.id = participant
    WHERE name = ? AND blocks.status = 'complete' AND participants.status != 'excluded'
        AND json_extract(config, '$.scenario') = 'mimicry'
        AND (NOT ? OR json_extract(config, '$.mimicry.smiles') = 'contingent')
        AND (NOT ? OR json_extract(config, '$.mimicry.movements') = 'contingent')
    ORDER BY participant = ?, blocks.id DESC LIMIT 1
"""


def yoke(config: SiteConfig, store: Store, block: BlockRow) -> tuple[SiteConfig, int | None]:
    """Return the config with its yoked times, and the block that they come from. With none, they are random."""
    mimicry = config.tables["mimicry"]
    smiles = mimicry.smiles == "yoked" and not mimicry.times
    movements = mimicry.movements == "yoked" and not mimicry.moves
    if config.scenario != "mimicry" or not (smiles or movements):
        return config, None
    donor = next((row["id"] for row in store.query(_DONOR, block.name, smiles, movements, block.participant)), None)
    change: dict[str, object] = {}
    if donor is None:
        change = {key: "non-contingent" for key, yoked in (("smiles", smiles), ("movements", movements)) if yoked}
    if donor is not None and smiles:
        change["times"] = tuple(each.t for each in store.rows(EventRow, block=donor, event=CHARACTER_SMILE))
    if donor is not None and movements:
        events = store.rows(EventRow, block=donor, event=CHARACTER_MIRROR)
        change["moves"] = tuple((each.t, each.detail) for each in events)
    return config.model_copy(update={"mimicry": mimicry.model_copy(update=change)}), donor
