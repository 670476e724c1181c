"""Finds libcopse, and makes sure that it has all that this package calls."""
import ctypes
import functools
import os
from collections.abc import Iterator

from . import raw
from ._errors import LibraryError

SONAME = "libcopse.so.0"
ADVICE = (f"Install Copse {raw.COPSE_VERSION} or later, with its .deb or `sudo make install`, or set COPSE_LIBRARY to "
          f"the path of its {SONAME}.")


def _candidates() -> Iterator[str]:
    if chosen := os.environ.get("COPSE_LIBRARY"):
        yield chosen
        return
    yield SONAME
    # The loader does not look in a prefix such as ~/.local, but its programs are usually on PATH.
    for folder in os.get_exec_path():
        path = os.path.join(folder, "..", "lib", SONAME)
        if os.path.isabs(folder) and os.path.exists(os.path.join(folder, "copsed")) and os.path.exists(path):
            yield path


def _bind(path: str) -> ctypes.CDLL:
    # Each call through a CDLL releases the interpreter's lock.
    library = ctypes.CDLL(path)
    missing = [name for name in raw.FUNCTIONS if not hasattr(library, name)]
    if "copse_version_number" in missing:
        raise OSError(f"{path} is not libcopse")
    for name, (result, parameters) in raw.FUNCTIONS.items():
        if name not in missing:
            function = getattr(library, name)
            function.restype, function.argtypes = result, parameters
    if missing or library.copse_version_number() < raw.COPSE_VERSION_NUMBER:
        lack = f", and lacks {missing[0]}" if missing else ""
        raise OSError(f"{path} is too old: it is of release {library.copse_version().decode()}{lack}")
    return library


@functools.cache
def load() -> ctypes.CDLL:
    """Gives libcopse, with the prototypes of `copse.raw`. Raises LibraryError if it is missing or too old."""
    problems = []
    for path in _candidates():
        try:
            return _bind(path)
        except OSError as problem:
            problems.append(str(problem))
    raise LibraryError(f"Cannot use libcopse ({'; '.join(problems)}). {ADVICE}")


def library_version() -> str:
    """The release of the libcopse that is loaded, which may be newer than this package."""
    return str(load().copse_version().decode())
