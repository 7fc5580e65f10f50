"""Times yoked smiles: as many, and as spaced, as the character's smiles back at somebody else.

They answer nothing that this participant does.
"""

from realact.site.loading import SiteConfig
from realact.study.live.scorer import CHARACTER_SMILE
from realact.study.rows import BlockRow, EventRow
from realact.study.store import Store

# Another participant's before their own, and the latest first.
_DONOR = """
    SELECT blocks.id FROM blocks JOIN participants ON participants.id = participant
    WHERE name = ? AND blocks.status = 'complete' AND participants.status != 'excluded'
        AND json_extract(config, '$.scenario') = 'mimicry' AND json_extract(config, '$.mimicry.smiles') = 'contingent'
    ORDER BY participant = ?, blocks.id DESC LIMIT 1
"""


def yoke(config: SiteConfig, store: Store, block: BlockRow) -> tuple[SiteConfig, int | None]:
    """Return the config with its smiles' times, and the block that they come from. With none, they are random."""
    mimicry = config.tables["mimicry"]
    if config.scenario != "mimicry" or mimicry.smiles != "yoked" or mimicry.times:
        return config, None
    donor = next((row["id"] for row in store.query(_DONOR, block.name, block.participant)), None)
    change: dict[str, object] = {"smiles": "non-contingent"}
    if donor is not None:
        change = {"times": tuple(event.t for event in store.rows(EventRow, block=donor, event=CHARACTER_SMILE))}
    return config.model_copy(update={"mimicry": mimicry.model_copy(update=change)}), donor
