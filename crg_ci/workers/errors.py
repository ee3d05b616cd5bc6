from crg_ci.errors import CrgError


class WorkerDiedError(CrgError):
    """A worker ended without an answer, as when the system runs out of memory."""
