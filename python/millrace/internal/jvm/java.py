"""Finds Java, and the jars."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from millrace.internal.errors import PACKAGE, MillraceError

LEAST_VERSION = 17
_CHECKOUT = PACKAGE.parents[1]
_INSTALL = (
    f"Millrace needs Java {LEAST_VERSION} or later. Install it, with `apt install openjdk-17-jre-headless`, "
    "`conda install -c conda-forge openjdk=17` or `brew install openjdk@17`. To leave other programs their own Java, "
    "set MILLRACE_JAVA_HOME to its folder."
)


class Jars(NamedTuple):
    class_path: list[str]
    folder: Path
    """Holds hdfs/ and plugins/, and in a checkout the JVM's class archive."""


class Java(NamedTuple):
    command: str
    version: int


def find_java() -> Java:
    """The first that is new enough of MILLRACE_JAVA_HOME alone, or else of JAVA_HOME and the PATH."""
    own = os.environ.get("MILLRACE_JAVA_HOME")
    home = own or os.environ.get("JAVA_HOME")
    places = {"MILLRACE_JAVA_HOME" if own else "JAVA_HOME": os.path.join(home, "bin")} if home else {}
    if not own:
        places["the PATH"] = os.environ.get("PATH", os.defpath)
    faults = []
    for source, folders in places.items():
        java = shutil.which("java", path=folders)
        version = _version(java) if java else None
        if java and version and version >= LEAST_VERSION:
            return Java(java, version)
        if java is None:
            faults.append(f"there is no java in {source}" + ("" if source == "the PATH" else f", {home}"))
        else:
            faults.append(f"{java}, from {source}, " + (f"is Java {version}" if version else "does not run"))
    raise MillraceError(f"No usable Java: {'; '.join(faults)}. {_INSTALL}")


def _version(java: str) -> int | None:
    release = Path(java).resolve().parents[1] / "release"
    try:
        if release.is_file():
            text = release.read_text(errors="replace")
        else:
            text = subprocess.run([java, "-version"], capture_output=True, text=True, timeout=60).stderr
    except (OSError, subprocess.TimeoutExpired):
        return None
    match = re.search(r'(?:JAVA_VERSION=|version )"(?:1\.)?(\d+)', text)
    return int(match[1]) if match else None


def find_jars() -> Jars:
    """The wheel's own or, where the package is imported from a checkout, those that the launcher builds."""
    carried = PACKAGE / "jars"
    if carried.is_dir():
        return Jars([str(carried / name) for name in (carried / "classpath.txt").read_text().split()], carried)
    if not (_CHECKOUT / "bin/launcher.sh").is_file():
        raise MillraceError(f"{carried} is missing. Install the millrace package again.")
    script = "set -eu; source bin/launcher.sh; find_java; build cli; class_path cli"
    return Jars(_build("bash", "-c", script).strip().split(":"), _CHECKOUT / "cli/target")


def find_plugins(jars: Jars) -> Path:
    """The folder with Flink's S3 plugin, which a checkout fetches on first use."""
    plugins = jars.folder / "plugins"
    if not (plugins / "s3-fs-hadoop/flink-s3-fs-hadoop.jar").is_file():
        _build("mvn", "-B", "-q", "-pl", "cli", "dependency:copy@s3")
    return plugins


def _build(*command: str) -> str:
    built = subprocess.run(command, cwd=_CHECKOUT, stdout=subprocess.PIPE, text=True)
    if built.returncode != 0:
        raise MillraceError(f"The checkout {_CHECKOUT} could not be built by `{shlex.join(command)}`. {built.stdout}")
    return built.stdout
