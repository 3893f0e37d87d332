import sys
import textwrap

import pytest

from novikoff.testing.loading import Omissions, load

READS = "def fit():\n    return cfg['p']\n"
OLD = "cfg = {'p': 2}\n" + READS
MODEL = "class Model:\n    def p(self):\n        return 2\ndef fit():\n    return Model().p()\n"
GLOBAL = "P = 2\ndef fit():\n    return P\n"


@pytest.fixture
def loaded(tmp_path, monkeypatch):
    for name in ("path", "meta_path", "argv"):
        monkeypatch.setattr(sys, name, list(getattr(sys, name)))
    monkeypatch.chdir(tmp_path)

    def run(source):
        (tmp_path / "my_script.py").write_text(textwrap.dedent(source))
        fit = load("my_script.py", "fit", omissions := Omissions())
        return fit(), list(omissions.stale.values())

    yield run
    for name in ("my_script", "my_helper"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    "source",
    [
        OLD + "cfg.update(p=1)",
        OLD + "same = cfg\nsame['p'] = 1",
        OLD + "def put(value, into):\n    into['p'] = value\nput(1, into=cfg)",
        OLD + "def setup():\n    cfg['p'] = 1\ndef prepare():\n    setup()\nprepare()",
        OLD + "def register(f):\n    cfg['p'] -= 0.5\n@register\ndef a(): ...\n@register\ndef b(): ...",
        "cfg = {'in': {'p': 2}}\ncfg['in']['p'] = 1\ndef fit():\n    return cfg['in']['p']",
        "class Cfg(dict):\n    def choose(self, p):\n        self['p'] = p\ncfg = Cfg(p=2)\ncfg.choose(1)\n" + READS,
        READS + "if __name__ == '__main__':\n    cfg = {}\n    cfg.update(p=1)",
        GLOBAL + "def setup():\n    global P\n    P = 1\nsetup()",
        GLOBAL + "def better():\n    return 1\nfit = better",
        GLOBAL + "for P in (3, 4): pass\nP = 1",
        "def fit():\n    return P\ndef setup():\n    global P\n    P = 1\nif __name__ == '__main__':\n    setup()",
        MODEL + "setattr(Model, 'p', lambda self: 1)",
        MODEL + "def add_to(C):\n    return lambda f: setattr(C, 'p', f)\n@add_to(Model)\ndef p(self):\n    return 1",
    ],
)
def test_a_statement_that_changes_what_is_needed_is_run(loaded, source):
    assert loaded(source) == (1, [])


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (GLOBAL + "for P in (2, 1): pass", 4),
        (GLOBAL + "P = int(open('gone.txt').read())", 4),
        (GLOBAL + "def make():\n    return lambda: 1\nfit = make()", 6),
        (GLOBAL + "def main():\n    global P\n    P = 1\n    fit()\nmain()", 8),
        (OLD + "def tune():\n    while True:\n        cfg['p'] = 1\ntune()", 7),
        (MODEL + "import not_installed as d2l\n@d2l.add_to_class(Model)\ndef p(self):\n    return 1", 8),
    ],
)
def test_one_that_cannot_be_run_is_named(loaded, source, line):
    value, (why,) = loaded(source)
    assert value == 2 and why.startswith(f"line {line} of my_script.py")


@pytest.mark.parametrize(
    "source",
    [
        "log = []\ndef fit():\n    log.append(1)\n    return len(log) + 1\nfit()\ndef main():\n    fit()\nmain()",
        OLD + "print(cfg, cfg.get('p'), open('ran', 'w'))\nfit = fit()",
        OLD + "def other():\n    cfg = {}\n    cfg['p'] = open('ran', 'w')\nother()",
        OLD + "if __name__ == '__main__':\n    cfg.update(p=1)",
        "import os\ndef fit():\n    return 2 * os.path.exists('my_script.py')\nos.remove('my_script.py')",
    ],
)
def test_a_use_is_no_change(loaded, tmp_path, source):
    assert loaded(source) == (2, []) and not (tmp_path / "ran").exists()


def test_a_change_to_a_neighbour(loaded, tmp_path):
    setup = "def setup(p):\n    global P\n    P = p\n"
    (tmp_path / "my_helper.py").write_text(f"{GLOBAL}{setup}setup(3)\nunused = 0\nfor unused in (1, 2): pass")
    value, (why,) = loaded("import my_helper\nfrom my_helper import fit\nmy_helper.setup(1)\nfit()")
    assert value == 3 and why.startswith("line 3 of my_script.py")
