"""A program written against a release keeps working. docs/compatibility.md says what to do if a test here fails."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from tests.compatibility.python_api import HANDED_OUT, PUBLIC, python_api
from tests.compatibility.snapshots import RECORDED, broken_since
from tests.compatibility.surfaces import SURFACES

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", SURFACES)
def test_nothing_that_was_released_is_broken(name):
    assert broken_since(RECORDED / f"{name}.json", SURFACES[name]()) == []


def test_all_that_is_called_public_exists():
    listed = PUBLIC | {path.partition(":")[2]: members for path, members in HANDED_OUT.items()}
    members = {f"{name}.{member}" for name, members in listed.items() for member in members.split()}

    assert {*listed, *members} == set(python_api())


def test_all_that_is_exported_or_shown_in_the_manual_is_public():
    packages = ("coldframe", "coldframe.app", "coldframe.testing")
    names = {f"{package}:{name}" for package in packages for name in import_module(package).__all__}
    for file in (*ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.py")):
        for module, imported in re.findall(r"from (coldframe\S*) import (.+)", file.read_text(encoding="utf-8")):
            names |= {f"{module}:{name}" for name in imported.split(", ")}

    assert names - set(PUBLIC) == set()
