"""Packs the bundle. The file holds no path and no time, so the same release gives the same bytes."""

import gzip
import io
import json
import tarfile
from importlib.resources import files
from pathlib import Path

from knowledge_work.kernel import VERSION

NAME = "dsh-knowledge-work"


def pack(folder: Path) -> Path:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for file in sorted((files(__package__ or "") / "bundle").iterdir(), key=lambda file: file.name):
            data = file.read_bytes()
            if file.name == "package.json":
                manifest = {"name": NAME, "version": VERSION} | json.loads(data)
                data = json.dumps(manifest, indent=2).encode() + b"\n"
            member = tarfile.TarInfo(f"package/{file.name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{NAME}-{VERSION}.tgz"
    path.write_bytes(gzip.compress(packed.getvalue(), mtime=0))
    return path
