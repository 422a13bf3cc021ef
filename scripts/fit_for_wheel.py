"""Rids an installed toolkit of what a wheel cannot hold: symbolic links and empty folders."""

import os
import shutil
import sys
from pathlib import Path

HAS_LINKER_SCRIPTS = sys.platform != "darwin"
LIBRARY_SUFFIXES = (".a", ".so")


def stand_in(path: Path, target: Path) -> None:
    """Makes a file that serves as the target does."""
    if HAS_LINKER_SCRIPTS and path.suffix in LIBRARY_SUFFIXES:
        path.write_text(f"INPUT({os.path.relpath(target, path.parent)})\n")
    else:
        shutil.copy2(target, path)


def replace_links(root: Path) -> None:
    links = {path: path.resolve() for path in root.rglob("*") if path.is_symlink()}
    for link, target in links.items():
        if target.is_file():
            link.unlink()
            stand_in(link, target)
    # This is lib64, which only a linker reads, and which CUDA never had on a Mac.
    for link, target in links.items():
        if target.is_dir():
            link.unlink()
            libraries = [path for path in target.rglob("lib*") if path.suffix in LIBRARY_SUFFIXES]
            for library in libraries if HAS_LINKER_SCRIPTS else []:
                path = link / library.relative_to(target)
                path.parent.mkdir(parents=True, exist_ok=True)
                stand_in(path, library)


def fill_empty_folders(root: Path) -> None:
    for folder in list(root.rglob("*")):
        if folder.is_dir() and not any(folder.iterdir()):
            (folder / "empty").touch()


if __name__ == "__main__":
    toolkit = Path(sys.argv[1]).resolve()
    replace_links(toolkit)
    fill_empty_folders(toolkit)
