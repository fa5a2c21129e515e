import sys


class Preloader:
    """Loads the libraries just before the program is first imported, so other scripts pay nothing."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == MODULE and LIBRARIES:
            try:
                load()
            except Exception:
                pass


def load() -> None:
    import ctypes
    import os

    libraries = [entry for entry in LIBRARIES if os.path.isfile(entry[0])]
    del LIBRARIES[:]
    if os.name == "nt":
        for folder in {os.path.dirname(file) for file, _ in libraries}:
            os.environ["PATH"] = folder + os.pathsep + os.environ.get("PATH", "")
            if hasattr(os, "add_dll_directory"):
                KEPT.append(os.add_dll_directory(folder))
    # A loader that has a library already takes it for any later request by name.
    for file, alias in libraries:
        try:
            KEPT.extend([ctypes.CDLL(path) for path in (file, alias) if path])
        except OSError:
            pass


KEPT = []  # type: list
sys.meta_path.insert(0, Preloader)
