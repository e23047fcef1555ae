"""Starting and finishing runs and sweeps."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from os import PathLike
from pathlib import Path

from harlcli.analysis.metrics import summary_rows
from harlcli.api.checking import Checked, ConfigLike, check, check_tree
from harlcli.api.results import Run, Sweep, load
from harlcli.api.sweeping import Sweeper
from harlcli.config.layering import Overrides, load_tree
from harlcli.errors import HarlError, InputError
from harlcli.paths import INPUTS
from harlcli.runner.dependencies import require_same_dependencies
from harlcli.runner.pools import Pool, open_pool
from harlcli.runner.recording import carry_out, create, require_same_engine, require_unchanged
from harlcli.runner.scheduling import Progress
from harlcli.store.discovery import open_directory, owner
from harlcli.store.files import locked, new_directory, quoted
from harlcli.store.folder import Folder
from harlcli.store.manifest import CONFIG, MANIFEST, UnreadableError
from harlcli.store.recovery import is_whole, recover
from harlcli.store.run import RunDirectory
from harlcli.store.sweep import SweepDirectory


def run(
    config: ConfigLike,
    overrides: Overrides = (),
    *,
    out: str | PathLike[str] = "runs",
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Run:
    """Run one experiment into a new directory under `out`.

    `config` is a YAML file or a dict; `overrides` is `["heuristic.psi=0.1"]` or
    `{"heuristic.psi": 0.1}`. Trials use every core, or with `scheduler` a Dask cluster.
    """
    checked = check(config, overrides)
    if checked.sweep:
        raise checked.tree.value["sweep"].origin.error(
            "sweep: this config is a sweep; use `harl sweep`, or add `sweep=none` to run it without"
        )
    with (
        _pool(checked, workers, scheduler) as pool,
        locked(path := new_directory(Path(out), checked.name)),
        _resumable(path),
    ):
        create(Folder(path), checked.plan)
        carry_out({path: _from_copies(path, checked).plan}, path, pool, summary_rows, progress)
    return Run(path, just_written=True)


def sweep(
    config: ConfigLike,
    overrides: Overrides = (),
    *,
    out: str | PathLike[str] = "runs",
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Run every cell of a config's `sweep:` block, then each case's winner on fresh seeds."""
    checked = check(config, overrides)
    if not checked.sweep:
        raise checked.tree.origin.error("has no `sweep:` block; add one, or use `harl run`")
    with (
        _pool(checked, workers, scheduler) as pool,
        locked(path := new_directory(Path(out), checked.name)),
        _resumable(path),
    ):
        facts = {"metric": checked.sweep.metric, "digest": checked.digest}
        directory = SweepDirectory.create(path, checked.config, checked.cells, **facts)
        return Sweeper(directory, _from_copies(path, checked), pool, progress).finish()


def resume(
    directory: str | PathLike[str],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Run | Sweep:
    """Finish an interrupted run or sweep, and try its failed trials again."""
    path = owner(Path(directory))
    if is_whole(open_directory(path)):
        return load(path)
    with locked(path), _resumable(path):
        found = open_directory(path)
        checked = check_tree(load_tree(path / CONFIG), found.manifest["format"])
        if isinstance(found, RunDirectory):
            require_unchanged(found, checked.plan)
        elif checked.digest != found.manifest["digest"]:
            raise InputError(f"{path}: its config has changed since it started")
        else:
            for cell in checked.cells:
                with suppress(UnreadableError):  # then it is played again
                    if started := found.cell_run(cell):
                        require_same_dependencies(started, checked.plans[cell.directory].job.files)
        require_same_engine(path, found.manifest, checked.plan)
        recover(found)
        with _pool(checked, workers, scheduler) as pool:
            if isinstance(found, SweepDirectory):
                return Sweeper(found, checked, pool, progress).finish(is_resumed=True)
            carry_out({path: checked.plan}, path, pool, summary_rows, progress)
    return Run(path)


def _from_copies(path: Path, checked: Checked) -> Checked:
    """Work from the directory's own inputs, so that users may go on editing theirs."""
    if not (path / INPUTS).exists():
        return checked
    copied = check_tree(load_tree(path / CONFIG))
    if copied.digest != checked.digest:
        raise InputError(f"{path}: an input file changed while it was starting; start it again")
    return copied


def _pool(
    checked: Checked, workers: int | None, scheduler: str | None
) -> AbstractContextManager[Pool]:
    plans = checked.plans.values()
    largest = max(plan.trial_bytes for plan in plans)
    return open_pool([plan.job for plan in plans], workers, scheduler, largest)


@contextmanager
def _resumable(path: Path) -> Iterator[None]:
    def advice() -> str:
        if not (path / MANIFEST).exists():
            return "Nothing had started."
        return f"Finished trials are kept. To continue: harl resume {quoted(path)}"

    try:
        yield
    except InputError:
        raise
    except (OSError, HarlError) as error:
        raise HarlError(f"{error}\n{advice()}") from error
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(advice())
        raise
