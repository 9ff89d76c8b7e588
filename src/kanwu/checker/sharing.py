"""For programs that stay running: concurrent calls share batches, and no sentence is read twice.

What a corrector proposes depends only on its input, the level and the writer. So that is what is
shared; the guards and the rules still see each whole text.
"""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from hashlib import blake2b
from itertools import islice
from threading import Lock
from typing import Any, NamedTuple, Protocol

from kanwu.checker.checker import Checker
from kanwu.checker.proofreader import Proofreader
from kanwu.checker.settings import Settings
from kanwu.correctors.corrector import Change, InContext
from kanwu.text.edit import Level, Writer

CACHED_SENTENCES = 50_000
_SHORT_CALL = 500
"""In characters. A call with no more than this left to read never waits behind a longer one."""
_FULL_BATCH = 4000


class _Proposer[Input: (str, InContext)](Protocol):
    """Of changes to Chinese readings, or to English sentences."""

    def propose(
        self, sentences: Sequence[Input], level: Level, writer: Writer, /
    ) -> list[list[Change]]: ...


class SharingChecker(Checker):
    """A Checker that shares its work with all others of its kind that have the same model."""

    def _load(self) -> Proofreader:
        return _SharingProofreader(self.settings)

    def warm_up(self) -> None:
        """Load the tables that are otherwise loaded for the first error."""
        self.check("他的身体很建康。\n\nHe recieve it.")


class _SharingProofreader(Proofreader):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        threads = self._threads
        if self._chinese:
            model = self._chinese.model
            self._chinese.model = model._replace(corrector=_shared(model.corrector, threads))
        if self._english:
            self._english.wrap = lambda corrector: _shared(corrector, threads)


class SharedCorrector[Input: (str, InContext)]:
    """Remembers the latest proposals, under a digest of each sentence rather than its text."""

    def __init__(
        self, corrector: _Proposer[Input], threads: int, size: int = CACHED_SENTENCES
    ) -> None:
        self.context: tuple[int, int] = getattr(corrector, "context", (0, 0))
        self._short, self._long = _Lane(corrector, threads), _Lane(corrector, threads)
        self._size = size
        self._cache: OrderedDict[bytes, tuple[Change, ...]] = OrderedDict()
        self._lock = Lock()

    def propose(
        self, readings: Sequence[Input], level: Level, writer: Writer
    ) -> list[list[Change]]:
        keys = [
            blake2b(f"{level} {writer} {reading!r}".encode(), digest_size=16).digest()
            for reading in readings
        ]
        with self._lock:
            known = {key: self._cache[key] for key in keys if key in self._cache}
        pairs = zip(keys, readings, strict=True)
        unread: dict[bytes, Input] = {key: each for key, each in pairs if key not in known}
        if unread:
            lane = self._short if _size(unread.values()) <= _SHORT_CALL else self._long
            proposed = lane.propose([*unread.values()], level, writer)
            known.update(zip(unread, map(tuple, proposed), strict=True))
        with self._lock:
            for key, changes in known.items():
                self._cache[key] = changes
                self._cache.move_to_end(key)
            while len(self._cache) > self._size:
                self._cache.popitem(last=False)
        return [list(known[key]) for key in keys]


_shared: Callable[..., SharedCorrector[Any]] = lru_cache(maxsize=4)(SharedCorrector)


def _size(readings: Iterable[str | InContext]) -> int:
    return sum(len(each if isinstance(each, str) else each.text) for each in readings)


class _Call(NamedTuple):
    readings: Sequence[Any]
    manner: tuple[Level, Writer]
    result: Future[list[list[Change]]]


class _Lane:
    """Serves calls in turn. Those that gather while its threads are busy become one batch."""

    def __init__(self, corrector: _Proposer[Any], threads: int) -> None:
        self._corrector = corrector
        self._pool = ThreadPoolExecutor(threads, "kanwu-model")
        self._waiting: list[_Call] = []
        self._idle = threads
        self._lock = Lock()

    def propose(self, readings: Sequence[Any], level: Level, writer: Writer) -> list[list[Change]]:
        call = _Call(readings, (level, writer), Future())
        with self._lock:
            self._waiting.append(call)
        self._pool.submit(self._serve)
        return call.result.result()

    def _serve(self) -> None:
        with self._lock:
            if not self._waiting:
                return
            self._idle -= 1
            calls = self._take(0 if self._idle else _FULL_BATCH)
        try:
            readings = [reading for call in calls for reading in call.readings]
            proposed = iter(self._corrector.propose(readings, *calls[0].manner))
            for call in calls:
                call.result.set_result(list(islice(proposed, len(call.readings))))
        except Exception as error:
            for call in calls:
                call.result.set_exception(error)
        finally:
            with self._lock:
                self._idle += 1

    def _take(self, room: int) -> list[_Call]:
        """The oldest call, with later ones that fit in `room` and are read in the same manner."""
        taken: list[_Call] = []
        waiting, self._waiting = self._waiting, []
        for call in waiting:
            size = _size(call.readings)
            if not taken or (call.manner == taken[0].manner and size <= room):
                taken.append(call)
                room -= size
            else:
                self._waiting.append(call)
        return taken
