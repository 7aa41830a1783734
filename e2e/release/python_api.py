"""Lists what breaks a program from one version of the Python package to the next. usage: python_api.py OLD NEW"""

import sys

import griffe


def load(folder: str) -> griffe.Object | griffe.Alias:
    package = griffe.load("millrace", search_paths=[folder], resolve_aliases=True, try_relative_path=False)
    package["internal"].public = False
    return package


if __name__ == "__main__":
    breaks = list(griffe.find_breaking_changes(load(sys.argv[1]), load(sys.argv[2])))
    for found in breaks:
        print(found.explain())
    sys.exit(1 if breaks else 0)
