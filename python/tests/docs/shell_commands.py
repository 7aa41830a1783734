"""Splits a shell block into its commands."""

import re
import shlex
import subprocess
from typing import NamedTuple

_OPERATORS = {"|", "&&", "||", ";"}


class Command(NamedTuple):
    """One line, or several that belong together. Its text has no comment at its end."""

    text: str
    words: list[str]

    def programs(self):
        """The words of each program in a pipeline or a list, without the variables that are set for it."""
        programs = [[]]
        for word in self.words:
            if word in _OPERATORS:
                programs.append([])
            elif programs[-1] or not re.match(r"\w+=", word):
                programs[-1].append(word)
        return [program for program in programs if program]


def commands(script):
    found, text = [], ""
    for line in script.splitlines(keepends=True):
        text += line
        # Bash only parses, with -n.
        parsed = subprocess.run(["bash", "-n"], input=text, text=True, capture_output=True)
        if parsed.returncode == 0 and not line.endswith("\\\n"):
            bare = re.sub(r"(^|\s+)# [^\n]*$", "", text.replace("\\\n", "").strip())
            if bare:
                found.append(Command(bare, shlex.split(bare)))
            text = ""
    assert not text, f"This is no whole command: {text}{parsed.stderr}"
    return found
