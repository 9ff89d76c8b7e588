"""Writing a file so that a crash or a full disk leaves the old one whole."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path


def save(path: Path, data: bytes) -> None:
    """Put `data` at `path` in one step, through any symbolic link, with the old permissions."""
    try:
        old = path.stat()
    except FileNotFoundError:
        old = None
    if old and not path.is_file():
        path.write_bytes(data)  # A pipe or a device cannot be replaced.
        return
    target = Path(os.path.realpath(path))
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    draft = target.with_name(f".kanwu-{os.urandom(8).hex()}")
    try:
        draft.touch(0o600 if old else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            if old:
                with suppress(OSError, AttributeError):  # Not for every user, and not on Windows.
                    os.chown(draft, old.st_uid, old.st_gid)
                shutil.copystat(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()
