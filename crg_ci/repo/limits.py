"""How much is read. Past a limit, a file is skipped or a change refused, in words that name the limit."""

MIB = 1 << 20

FILE_BYTES = 4 * MIB
INCLUDED_FILE_BYTES = 100 * MIB
"""For a path that `include` names, and for a notebook with its outputs."""
LINE_BYTES = 200_000
CHANGE_FILES = 50_000
"""Not counting files that their path alone rules out."""
RENAME_CANDIDATES = 1000
"""git's default. Past this many deletions by this many additions, it doesn't compare each with each."""
CHANGE_BYTES = 256 * MIB
"""Both sides of the measured files, which are held in memory together."""
