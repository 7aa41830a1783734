"""Finds the fenced blocks of the README and of the pages under docs/.

BlockKindsTest, in e2e, fails for a block of a kind that no test covers.
"""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[3]
_FENCED = re.compile(r"^ *(?P<fence>`{3,}|~{3,})(?P<kind>[^`\n]*)\n(?P<text>.*?)^ *(?P=fence) *$", re.M | re.S)


class Block(NamedTuple):
    page: str
    line: int
    """The page's line before the text's first."""
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"


def blocks(kind):
    found = []
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        markdown = page.read_text()
        for match in _FENCED.finditer(markdown):
            if match["kind"].strip() == kind:
                line = markdown.count("\n", 0, match.start("text"))
                found.append(Block(str(page.relative_to(ROOT)), line, textwrap.dedent(match["text"])))
    assert found, f"The manual has no block of the kind {kind}."
    return found


def without_stores(text):
    """A dataset in a remote store becomes the local one of its name: s3://bucket/clicks is clicks."""
    return re.sub(r"\b(?!(?:grpc|tls|file|https?):)[a-z][a-z0-9]*://[\w.:-]*/", "", text)
