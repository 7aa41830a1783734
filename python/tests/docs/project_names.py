"""Checks that what a shell command names of the project is there: files, jars, classes, flags and variables."""

import ast
import fnmatch
import os
import re
from xml.etree import ElementTree

from manual import ROOT

_OTHERS_PROGRAMS = {
    *("cp", "docker", "export", "jq", "kubectl", "mkdir", "mvn", "pip", "python"),
    *("$EDITOR", "$FLINK_HOME/bin/flink", "$FLINK_HOME/bin/start-cluster.sh"),
}
_MAVEN_GOALS = {
    *("clean", "compile", "test", "package", "verify", "install"),
    *("dependency:copy", "exec:exec", "spotless:apply"),
}


def check(command, flags_of):
    """`flags_of` gives the flags of one of the command line's commands, or is None to leave those unchecked."""
    for variable in re.findall(r"\bMILLRACE_\w+", command.text):
        sources = [ROOT / "bin/launcher.sh", *ROOT.glob("python/millrace/**/*.py")]
        assert any(re.search(rf"\b{variable}\b", file.read_text()) for file in sources), f"Nothing reads {variable}."
    for program, *arguments in command.programs():
        if program == "bin/millrace":
            flags = {word.split("=")[0] for word in arguments if word.startswith("--")}
            unknown = flags_of and flags - flags_of(arguments[0])
            assert not unknown, f"{arguments[0]} has no flag {', '.join(sorted(unknown))}."
            continue
        assert program in _OTHERS_PROGRAMS or os.access(ROOT / program, os.X_OK), f"There is no program {program}."
        for word in arguments:
            _check_word(word)
        if own_check := {"e2e/benchmark": _check_benchmark, "kubectl": _check_objects, "mvn": _check_maven}.get(
            program
        ):
            own_check(arguments)


def _check_word(word):
    if match := re.fullmatch(r"([\w/.-]+)/target/(.+\.jar)", word):
        assert fnmatch.filter(_jars(match[1]), match[2]), f"The build makes no {word}."
    elif re.match(r"(\./|(?!job/)[\w-]+/)", word):
        assert any(ROOT.glob(word)), f"There is no file {word}."
    elif match := re.search(r"#subdirectory=(.+)", word):
        assert (ROOT / match[1] / "pyproject.toml").is_file(), f"There is no package in {match[1]}."
    elif re.fullmatch(r"io\.millrace\.[\w.]+", word):
        assert any(ROOT.glob(f"*/src/main/java/{word.replace('.', '/')}.java")), f"There is no class {word}."


def _pom(module):
    return ElementTree.parse(ROOT / module / "pom.xml")


def _jars(module):
    pom = _pom(module)
    name = f"{pom.findtext('{*}artifactId')}-{pom.findtext('{*}parent/{*}version')}"
    return [f"{name}.jar", *(f"{name}-{each.text}.jar" for each in pom.iterfind(".//{*}shadedClassifierName"))]


def _check_benchmark(arguments):
    """The first argument may choose a script. Every other must be a string in that script, or a flag's value."""
    choices = re.search(r"\^\(([a-z|]+)\)\$", text := (ROOT / "e2e/benchmark").read_text())[1].split("|")
    chosen = arguments and arguments[0] in choices + re.findall(r"!= ([a-z]+) ", text)
    script, *rest = arguments if chosen else ["compare", *arguments]
    tree = ast.parse((ROOT / f"e2e/bench/{script}.py").read_text())
    strings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    for before, word in zip(["", *rest], rest, strict=False):
        is_value = before.startswith("--") and not word.startswith("--")
        assert is_value or word in strings, f"The benchmark {script} takes no {word}."


def _check_objects(arguments):
    """A namespace, a Secret or a Job must be one that the manifests name."""
    manifests = "".join(file.read_text() for file in ROOT.glob("deploy/**/*.yaml"))
    for name in re.findall(r"(?:-n |secret generic |\bjob/)(\S+)", " ".join(arguments)):
        assert re.search(rf"\bname: {re.escape(name)}(?![\w-])", manifests), f"No manifest names {name}."


def _check_maven(arguments):
    pom = _pom(".")
    for word in arguments:
        if word.startswith("-P"):
            profiles = [each.text for each in pom.iterfind(".//{*}profile/{*}id")]
            assert word[2:] in profiles, f"There is no profile {word[2:]}."
        elif word.startswith("-Dartifact=org.apache.flink:"):
            version = pom.findtext(".//{*}flink.version")
            assert word.endswith(f":{version}"), f"The build's Flink is {version}."
        else:
            assert word.startswith("-") or word in _MAVEN_GOALS, f"The build has no goal {word}."
