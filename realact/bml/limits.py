"""The limits on BML input. Anything past them is refused with a warning that names the limit."""

MAX_BLOCK_BYTES = 2**20
MAX_FILE_BYTES = 16 * 2**20
MAX_DEPTH = 32
MAX_BEHAVIOURS = 1000
"""In one block. Its constraints have the same limit."""
MAX_TIMING_STEPS = 1_600_000
"""For solving one block, which leaves room for the most behaviours, each following the last."""
MAX_ELEMENTS = 20_000
"""In one message."""
MAX_REPETITION = 100
MAX_SECONDS = 3600.0
"""The length of a block, and how long a preplanned one waits."""
MAX_OPEN_BLOCKS = 10_000
"""The blocks of one sender that are playing or waiting, and so the blocks of a file."""
