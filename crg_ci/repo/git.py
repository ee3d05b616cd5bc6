"""Running git: once to its end, or kept alive to answer requests."""

import contextlib
import subprocess
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import IO, TypeVar

from crg_ci.errors import RepositoryError
from crg_ci.text import decode, printable

T = TypeVar("T")

# The smallest pipe buffer of any platform. Requests that fit in it can be written with nobody reading.
_PIPE_BYTES = 4096


class Git:
    """git in one folder, with one environment."""

    def __init__(self, folder: Path, env: Mapping[str, str], settings: Sequence[str] = ()) -> None:
        self.folder = folder
        self.env = dict(env)
        self._command = ["git", *(part for setting in settings for part in ("-c", setting))]

    def run(
        self,
        *args: str,
        input: bytes | None = None,
        env: Mapping[str, str] | None = None,
        timeout: float | None = None,
        ok: Collection[int] = (0,),
    ) -> bytes:
        """What git prints. `env` adds to the environment. An exit code outside `ok` is an error."""
        with self.start(*args, env=env) as process:
            try:
                output, complaint = process.communicate(input, timeout)
            except subprocess.TimeoutExpired:
                raise RepositoryError(f"git gave no answer in {timeout:g} seconds.") from None
            finally:
                process.kill()
        if process.returncode not in ok:
            raise _failure(complaint, process.returncode)
        return output

    def start(
        self, *args: str, env: Mapping[str, str] | None = None, stderr: int | IO[bytes] = subprocess.PIPE
    ) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
                [*self._command, *args],
                cwd=self.folder,
                env={**self.env, **(env or {})},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        except OSError as error:
            if isinstance(error, FileNotFoundError | NotADirectoryError) and self.folder.is_dir():
                raise RepositoryError("git is not on PATH.", "Install git 2.34 or later.") from None
            folder = printable(str(self.folder))
            raise RepositoryError(f"Can't run git in {folder}: {error.strerror}.") from None


class Server:
    """A git command that answers requests on its standard input. It starts when it is first asked."""

    def __init__(self, git: Git, log: Path, *args: str, env: Mapping[str, str] | None = None) -> None:
        """Complaints go to the file `log`: a pipe that nobody reads would fill up and stall git."""
        self._git, self._log, self._args, self._env = git, log, args, env
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def ask(self, requests: Sequence[bytes], read_reply: Callable[[IO[bytes]], T]) -> list[T]:
        """One reply a request. `read_reply` raises EOFError where git's answer is cut short."""
        step = max(1, _PIPE_BYTES // max(map(len, requests), default=1))
        replies: list[T] = []
        with self._lock:
            try:
                for start in range(0, len(requests), step):
                    replies += self._exchange(requests[start : start + step], read_reply)
            except (EOFError, OSError):
                raise _failure(self._log.read_bytes(), None) from None
            finally:
                if len(replies) < len(requests):
                    self.close()
        return replies

    def _exchange(self, requests: Sequence[bytes], read_reply: Callable[[IO[bytes]], T]) -> list[T]:
        if self._process is None:
            with self._log.open("wb") as log:
                self._process = self._git.start(*self._args, env=self._env, stderr=log)
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        stdin.write(b"".join(requests))
        stdin.flush()
        return [read_reply(stdout) for _ in requests]

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()


def _failure(complaint: bytes, code: int | None) -> RepositoryError:
    words = " ".join(decode(complaint).split()).removeprefix("fatal: ").removeprefix("error: ")
    fallback = f"ended with exit code {code}" if code else "ended before it had answered"
    return RepositoryError(f"git: {printable(words[:1000]) or fallback}")
