"""Builds the wheel, with the jars in it (PEP 517 and 660).

The work is Maven's, and the rest is one zip file. So this needs no package, and builds where no index can be reached.
"""

import base64
import hashlib
import io
import sys
import tarfile
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((HERE / "pyproject.toml").read_text())["project"]
STEM = f"{PROJECT['name']}-{PROJECT['version']}"

# The embedded cluster has its own RPC system, and Python has no SQL and serves nobody.
_SERVING_JARS = ("flight-core-", "grpc-", "protobuf-java-", "perfmark-", "guava-", "gson-")
UNUSED_JARS = ("flink-rpc-akka-loader-", "flink-table-common-", "millrace-flink-sql-", *_SERVING_JARS)

Files = Iterator[tuple[str, bytes]]


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _wheel(wheel_directory, _package())


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _wheel(wheel_directory, iter([("millrace.pth", f"{HERE}\n".encode())]))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """It carries the jars too, since their sources lie outside this folder."""
    own = [(name, (HERE / name).read_bytes()) for name in ("pyproject.toml", "wheelbuild/backend.py")]
    with tarfile.open(Path(sdist_directory, f"{STEM}.tar.gz"), "w:gz", compresslevel=1) as archive:
        for name, content in [*own, ("PKG-INFO", _metadata()), ("LICENSE", _license()), *_package()]:
            entry = tarfile.TarInfo(f"{STEM}/{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return f"{STEM}.tar.gz"


def _package() -> Files:
    for file in sorted((HERE / "millrace").rglob("*")):
        if file.is_file() and "__pycache__" not in file.parts:
            yield file.relative_to(HERE).as_posix(), file.read_bytes()
    if not (HERE / "millrace/jars").is_dir():
        yield from _jars()


def _jars() -> Files:
    sys.path.insert(0, str(HERE))
    from millrace.internal.jvm.java import find_jars, find_plugins

    jars = find_jars()
    used = [jar for jar in map(Path, jars.class_path) if not jar.name.startswith(UNUSED_JARS)]
    if len({jar.name for jar in used}) < len(used):
        raise RuntimeError("Two jars on the class path have one name.")
    yield "millrace/jars/classpath.txt", "\n".join(jar.name for jar in used).encode()
    for jar in used:
        yield f"millrace/jars/{jar.name}", jar.read_bytes()
    for jar in [*(jars.folder / "hdfs").glob("*.jar"), *find_plugins(jars).glob("*/*.jar")]:
        yield f"millrace/jars/{jar.relative_to(jars.folder).as_posix()}", jar.read_bytes()


def _metadata() -> bytes:
    lines = [
        "Metadata-Version: 2.4",
        f"Name: {PROJECT['name']}",
        f"Version: {PROJECT['version']}",
        f"Summary: {PROJECT['description']}",
        f"License-Expression: {PROJECT['license']}",
        "License-File: LICENSE",
        f"Requires-Python: {PROJECT['requires-python']}",
        *(f"Requires-Dist: {dependency}" for dependency in PROJECT["dependencies"]),
    ]
    return "".join(line + "\n" for line in lines).encode()


def _license() -> bytes:
    return next(file for file in (HERE / "LICENSE", HERE.parent / "LICENSE") if file.is_file()).read_bytes()


def _wheel(folder: str, files: Files) -> str:
    name, info = f"{STEM}-py3-none-any.whl", f"{STEM}.dist-info"
    about = [
        (f"{info}/METADATA", _metadata()),
        (f"{info}/licenses/LICENSE", _license()),
        (f"{info}/WHEEL", b"Wheel-Version: 1.0\nGenerator: millrace\nRoot-Is-Purelib: true\nTag: py3-none-any\n"),
    ]
    record = ""
    contents = [*files, *about]
    with zipfile.ZipFile(Path(folder, name), "w") as wheel:
        for path, content in contents:
            _add(wheel, path, content)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
            record += f"{path},sha256={digest},{len(content)}\n"
        _add(wheel, f"{info}/RECORD", f"{record}{info}/RECORD,,\n".encode())
    return name


def _add(wheel: zipfile.ZipFile, path: str, content: bytes) -> None:
    entry = zipfile.ZipInfo(path)
    entry.external_attr = 0o100644 << 16
    wheel.writestr(entry, content, zipfile.ZIP_STORED if path.endswith(".jar") else zipfile.ZIP_DEFLATED)
