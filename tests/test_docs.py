"""Runs the examples in the README and the guides. A block that cannot run here has a comment above it that says why."""

import re
import shlex
import shutil

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?<!-->)\n```(sh|python)\n(.*?)```", re.DOTALL)
BLOCKS = [(page.name, *block) for page in PAGES for block in BLOCK.findall(page.read_text(encoding="utf-8"))]


@pytest.mark.parametrize(("page", "language", "code"), BLOCKS, ids=[block[0] for block in BLOCKS])
def test_example(hepara, tmp_path, monkeypatch, page, language, code):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    if language == "python":
        monkeypatch.undo()  # an example may change the pipeline that it loads
        exec(code, {})
        return
    commands = re.findall(r"\bhepara (.*)", code)
    assert commands
    for command in commands:
        done = hepara(*shlex.split(command))
        assert done.code == 0, done.err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            assert f"# {heading.replace('-', ' ')}\n" in target.read_text(encoding="utf-8").lower().replace("-", " ")
