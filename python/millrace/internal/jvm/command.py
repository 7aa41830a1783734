"""The JVM's options. They are those of bin/launcher.sh, which gives the reasons."""

import contextlib
import os
import re
import shlex
from pathlib import Path

from millrace.internal.jvm.java import Jars, Java
from millrace.internal.jvm.sizing import Size

_LAST_WITHOUT_VERIFYING = 25


def jvm_options(java: Java, size: Size, jars: Jars, scratch: str) -> list[str]:
    own = os.environ.get("MILLRACE_JAVA_OPTS", "")
    options = [
        *(f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in ("nio", "util", "lang")),
        "-XX:-UsePerfData",
        "-XX:MetaspaceSize=256m",
        # A cluster that has run out of memory may hang, where it should fail.
        "-XX:+ExitOnOutOfMemoryError",
        f"-XX:ActiveProcessorCount={size.cores}",
        "-XX:Tier4InvocationThreshold=100000",
        "-XX:Tier4CompileThreshold=600000",
        "-XX:Tier4BackEdgeThreshold=600000",
        "-XX:CompileCommand=quiet",
        "-XX:CompileCommand=CompileThresholdScaling,io.millrace.*::*,0.05",
        "-XX:FreqInlineSize=120",
        "-XX:InlineSmallCode=800",
        f"-Djava.io.tmpdir={scratch}",
        f"-Dmillrace.scratch={scratch}",
    ]
    sized = not re.search(r"-Xm[nsx]|RAMPercentage|HeapSize", own)
    if sized:
        options += [f"-Xms{size.heap >> 20}m", f"-Xmx{size.heap >> 20}m"]
    if not re.search(r"\+Use\w*GC\b", own + " " + os.environ.get("JAVA_TOOL_OPTIONS", "")):
        options.append("-XX:+UseParallelGC")
        if sized:
            young = min(size.heap * 2 // 3, max(size.heap - size.held, min(size.heap // 4, 512 << 20)))
            options += [f"-Xmn{young >> 20}m", "-XX:-UseAdaptiveSizePolicy", "-XX:SurvivorRatio=4"]
            # A reader's arrays are reused for good, and would be copied by each of fifteen collections.
            options.append("-XX:MaxTenuringThreshold=1")
    with contextlib.suppress(OSError):
        if "[madvise]" in Path("/sys/kernel/mm/transparent_hugepage/enabled").read_text():
            options.append("-XX:+UseTransparentHugePages")
    if (archive := jars.folder / "classes.jsa").is_file():
        options += [f"-XX:SharedArchiveFile={archive}", "-Xlog:cds*=off"]
    elif java.version <= _LAST_WITHOUT_VERIFYING:
        # An archive cannot travel in a wheel, and verifying Flink's classes is a large part of loading them.
        options += ["-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"]
    return options + shlex.split(own)
