"""Compressed files, known by their extensions."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from compression import zstd
from contextlib import AbstractContextManager, nullcontext
from pathlib import PurePath
from typing import Any, BinaryIO, Literal

DAMAGE = (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error, zstd.ZstdError)
"""What reading a damaged one raises."""

_CODECS: dict[str, Callable[[BinaryIO, Any], Any]] = {
    # With no name and no time in it, the same rows make the same file.
    ".gz": lambda file, mode: gzip.GzipFile("", mode, 6, file, mtime=0),
    ".bz2": bz2.BZ2File,
    ".xz": lzma.LZMAFile,
    ".zst": zstd.ZstdFile,
}


def is_compressed(path: PurePath) -> bool:
    return path.suffix.lower() in _CODECS


def through_codec(
    file: BinaryIO, path: PurePath, mode: Literal["rb", "wb"]
) -> AbstractContextManager[BinaryIO]:
    """`file` as seen through the compression that `path` names. It is left open."""
    return _CODECS[path.suffix.lower()](file, mode) if is_compressed(path) else nullcontext(file)
