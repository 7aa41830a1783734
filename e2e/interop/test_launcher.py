import re
from pathlib import Path
from xml.etree import ElementTree


def test_the_versions_are_those_of_the_build(millrace):
    pom = ElementTree.parse(Path(__file__).resolve().parents[2] / "pom.xml")

    ours, flink, java = millrace("--version").stdout.decode().splitlines()

    assert ours == "Millrace " + pom.findtext("{*}version")
    assert flink == "Flink " + pom.findtext("{*}properties/{*}flink.version")
    assert re.match(r"Java \d+", java)
