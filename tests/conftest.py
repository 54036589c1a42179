import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import spacy_hepara

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared" / "data"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ACTIVE = "רוסיה תספק מטוסי קרב לסוריה"
PASSIVE = "מטוסי קרב יסופקו לסוריה על ידי רוסיה"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared data folder")


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]


def write_jsonl(path, rows):
    Path(path).write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def run_python(*arguments, **options):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, timeout=280, **options)


@pytest.fixture(scope="session")
def nlp():
    return spacy_hepara.load()


@pytest.fixture(scope="session")
def judge(nlp):
    return nlp.get_pipe("hepara_paraphrase")


@pytest.fixture(scope="session")
def contrast():
    return read_jsonl(ROOT / "assets" / "pairs" / "contrast-dev.jsonl")


class Outcome:
    def __init__(self, code, out, err):
        self.code, self.data, self.err = code, out, err.decode()

    @property
    def out(self):
        return self.data.decode()

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def hepara(nlp, monkeypatch, capsysbinary, tmp_path):
    """Runs the command in this process, in an empty folder, with the bundle loaded once."""
    from spacy_hepara.cli.main import main
    from spacy_hepara.pipeline import bundle

    load = bundle.load
    monkeypatch.setattr(bundle, "load", lambda path=None: nlp if path is None else load(path))
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hepara", *map(str, arguments)])
        capsysbinary.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        nlp.get_pipe("hepara_encoder").trees = "dependency"
        out, err = capsysbinary.readouterr()
        code = stop.value.code
        return Outcome(1, out, err + code.encode()) if isinstance(code, str) else Outcome(code or 0, out, err)

    return run
