"""A run knows the modules, packages and data files that it was made from."""

import json
import os
import shutil

import bandit
import gymnasium
import pytest

import harlcli
from harlcli.errors import InputError

PACKAGE = "import gymnasium\ngymnasium.register('Prize-v0', 'prizes.env:Bandit')\n"
BY_ID = "scenario={file: null, id: 'prizes:Prize-v0'}"
READ = "open(self.path).read()"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def mean(run):
    return run.summary["mean"].mean


def interrupt(directory):
    manifest = json.loads((directory / "run.json").read_text())
    (directory / "run.json").write_text(json.dumps(manifest | {"status": "interrupted"}))


def assert_an_edit_is_noticed(config, file, *overrides):
    """The file holds a reward of 1, which becomes 2."""
    old = bandit.run(config, *overrides)
    assert harlcli.evaluate(old.path, 4, workers=1).summary["return"].mean == mean(old) > 0
    file.write_text((original := file.read_text()).replace("1", "2"))
    new = bandit.run(config, *overrides)
    assert mean(new) == 2 * mean(old)
    assert old.directory.settings["dependencies"] != new.directory.settings["dependencies"]
    assert str(config.parent) not in json.dumps(new.directory.settings)
    name = "prizes" if "site-packages" in file.parts else file.name
    interrupt(old.path)
    for use in (harlcli.resume, harlcli.evaluate, lambda _: old.agent()):
        with pytest.raises(InputError, match=f"{name}, which has since changed"):
            use(old.path)
    file.write_text(original)
    assert harlcli.resume(old.path, workers=1).directory.status == "complete"


@pytest.mark.parametrize("place", ["project", "site-packages"])
@pytest.mark.slow
def test_an_edited_package(tmp_path, monkeypatch, place):
    package = tmp_path / place / "prizes"
    write(package / "__init__.py", PACKAGE)
    write(package / "env.py", bandit.source("PRIZE", top="from .rules.money import PRIZE"))
    write(package / "rules" / "money.py", "PRIZE = 1")
    monkeypatch.syspath_prepend(package.parent)
    assert_an_edit_is_noticed(bandit.config(tmp_path), package / "rules" / "money.py", BY_ID)


@pytest.mark.parametrize(
    ("name", "text", "parts"),
    [
        ("money.py", "PRIZE = 1", {"step": "import money", "reward": "money.PRIZE"}),
        ("money.py", "X = 1", {"reward": "self.episodes > 3 and __import__('money').X"}),
        ("prize.txt", "1", {"top": "PRIZE = np.loadtxt('prize.txt')", "reward": "PRIZE"}),
        (
            "prize.txt",
            "1",
            {"reward": "self.episodes > 3 and open(os.path.abspath('prize.txt')).read()"},
        ),
    ],
)
@pytest.mark.slow
def test_what_an_environment_imports_or_reads(tmp_path, monkeypatch, name, text, parts):
    write(file := tmp_path / "elsewhere" / name, text)  # a neighbour would be kept in the run
    monkeypatch.syspath_prepend(file.parent)
    monkeypatch.chdir(file.parent)
    assert_an_edit_is_noticed(bandit.config(tmp_path, **parts), file)


PLUGIN = """
import numba
from harlcli.plugin import Scenario
from money import prize

class Paid(Scenario):
    actions, bounds = 2, (range(2),)

    def start(self, state, rng):
        state[0] = 0

    def step(self, state, action, rng):
        return prize(), True
"""


@pytest.mark.slow
def test_a_module_that_a_plugin_imports(harl, tmp_path, monkeypatch):
    write(
        money := tmp_path / "lib/money.py",
        "import numba\n@numba.njit\ndef prize():\n    return 1.0",
    )
    write(tmp_path / "paid.py", PLUGIN)
    write(tmp_path / "c.yaml", "trials: 2\nepisodes: 2\nscenario: {name: custom, file: paid.py}")
    monkeypatch.syspath_prepend(money.parent)
    assert_an_edit_is_noticed(tmp_path / "c.yaml", money)
    path = os.pathsep.join([str(money.parent), os.environ.get("PYTHONPATH", "")])
    assert "Compiling" not in harl("run", "c.yaml", PYTHONPATH=path).stderr


def test_a_file_finds_what_lies_beside_the_original(tmp_path):
    top = """
        sys.path.append(here := os.path.dirname(__file__))
        from money import PRIZE
        """
    reward = "PRIZE * np.loadtxt(os.path.join(here, 'bonus.txt'))"
    for prize in (3, 5):
        config = bandit.config(tmp_path / str(prize), reward, top=top)
        write(config.with_name("money.py"), f"PRIZE = {prize}")
        write(config.with_name("bonus.txt"), "1")
        assert mean(bandit.run(config)) == prize
    assert_an_edit_is_noticed(config, config.with_name("bonus.txt"))


def test_a_package_that_failed_to_import_is_read_again(tmp_path, monkeypatch):
    write(tmp_path / "prizes/__init__.py", "from . import env\nmistake")
    write(tmp_path / "prizes/env.py", bandit.source("1"))
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=r"__init__\.py:2: NameError"):
        harlcli.check(config := bandit.config(tmp_path), [BY_ID])
    write(tmp_path / "prizes/__init__.py", PACKAGE)
    write(tmp_path / "prizes/env.py", bandit.source("2"))
    assert mean(bandit.run(config, BY_ID)) == 2


def test_a_class_that_is_redefined_in_a_notebook(tmp_path):
    def run(prize):
        exec(bandit.source("PRIZE"), notebook := {"__name__": "__main__", "PRIZE": prize})
        gymnasium.registry.pop("Notebook-v0", None)
        gymnasium.register("Notebook-v0", notebook["Bandit"])
        config = {"scenario": {"name": "gymnasium", "id": "Notebook-v0"}, "trials": 1}
        return harlcli.run(config, out=tmp_path)

    first, changed, again = run(1), run(2), run(1)
    assert first.directory.settings == again.directory.settings != changed.directory.settings
    with pytest.raises(InputError, match="Notebook-v0"):
        changed.agent()


def test_a_sweep_is_not_resumed_with_an_edited_module(tmp_path, monkeypatch):
    write(money := tmp_path / "lib/money.py", "PRIZE = 1")
    monkeypatch.syspath_prepend(money.parent)
    config = bandit.config(tmp_path, "PRIZE", top="from money import PRIZE")
    sweep = harlcli.sweep(config, ["sweep.grid.algorithm.alpha=[0.1, 0.2]"], out=tmp_path)
    interrupt(sweep.path)
    write(money, "PRIZE = 2")
    with pytest.raises(InputError, match=r"money\.py"):
        harlcli.resume(sweep.path)


def test_edits_during_a_run(tmp_path, monkeypatch):
    """A module is held in memory. A file that the config does not name cannot be."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "money.py", "PRIZE = 1")
    write(tmp_path / "draft", "PRIZE = 2")
    edit = "os.path.exists('draft') and os.replace('draft', {!r})".format
    config = bandit.config(tmp_path, "money.PRIZE", step=edit("money.py") + "; import money")
    assert bandit.returns(config) == [[1] * 4] * 3
    write(tmp_path / "prize", "1")
    write(tmp_path / "draft", "2")
    config = bandit.config(
        tmp_path, "self.x", init="self.x = open('prize').read()", step=edit("prize")
    )
    assert "2 failed: ./prize changed while" in bandit.run(config).directory.shortfall


@pytest.mark.parametrize(
    ("kwargs", "file", "reward"),
    [
        ({"path": "prize.txt"}, "prize.txt", READ),
        ({"path": "prize"}, "prize", READ),
        ({"path": "prize.txt"}, "prize.txt", f"{READ} if self.episodes > 1 else 1"),
        ({"path": {"all": ["a/b.txt"]}}, "a/b.txt", "np.loadtxt(self.path['all'][0])"),
        ({"path": "levels"}, "levels/a/b.txt", "open(self.path + '/a/b.txt').read()"),
    ],
)
@pytest.mark.slow
def test_a_data_file_is_kept_with_the_run(tmp_path, kwargs, file, reward):
    config = bandit.config(tmp_path, reward, kwargs, parameters="path")
    write(tmp_path / file, "1")
    old = bandit.run(config)
    write(tmp_path / file, "2")
    new = bandit.run(config)
    assert mean(old) == 1 < mean(new)
    assert old.directory.settings["scenario"] != new.directory.settings["scenario"]
    assert "dependencies" not in new.directory.settings
    moved = shutil.move(old.path, tmp_path / "moved")
    assert harlcli.evaluate(moved, workers=1).summary["return"].mean == 1


def test_data_files_as_the_values_of_a_grid(tmp_path):
    config = bandit.config(tmp_path, READ, parameters="path")
    for prize in "12":
        write(tmp_path / f"{prize}.txt", prize)
    with config.open("a") as file:
        file.write("sweep: {grid: {scenario.kwargs.path: [1.txt, 2.txt]}}")
    sweep = harlcli.sweep(config, out=tmp_path, workers=1)
    for prize in "12":
        (tmp_path / f"{prize}.txt").unlink()
    interrupt(sweep.path)
    harlcli.resume(sweep.path, workers=1)
    assert sorted(mean(harlcli.load(cell)) for cell in sweep.path.glob("cells/*")) == [1, 2]


def test_a_path_from_the_working_directory_and_a_file_that_needs_its_neighbour(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "prize.txt", "1")
    config = bandit.config(tmp_path / "configs", READ, {"path": "prize.txt"}, parameters="path")
    assert len([*bandit.run(config).path.glob("inputs/*/prize.txt")]) == 1
    write(tmp_path / "prize.txt.more", "1")
    config = bandit.config(
        tmp_path,
        f"{READ} + open(self.path + '.more').read()",
        {"path": "prize.txt"},
        parameters="path",
    )
    assert mean(bandit.run(config)) == 11


def test_words_and_outputs_are_not_inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kwargs = {"mode": "hard", "diary": "steps.txt", "log": "late.txt"}
    step = "open(self.diary, 'a').write('x'); self.episodes > 3 and open(self.log, 'a').write('x')"
    config = bandit.config(
        tmp_path, "self.mode == 'hard'", kwargs, parameters="mode, diary, log", step=step
    )
    first = bandit.run(config)
    write(tmp_path / "hard", "?")
    second = bandit.run(config)
    assert mean(second) == 1
    assert first.directory.settings == second.directory.settings
    assert [len((tmp_path / name).read_text()) for name in ("steps.txt", "late.txt")] == [24, 6]
