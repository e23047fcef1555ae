"""What travels to a worker."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from harlcli.config.document import read_limited
from harlcli.config.schema import Config
from harlcli.core.scenario import Hosting
from harlcli.jit.layout import engine_digest
from harlcli.paths import map_paths
from harlcli.store.inputs import files_in, origin
from harlcli.usercode.neighbours import neighbours
from harlcli.usercode.sources import Sources


@dataclass(frozen=True)
class Job:
    """All that a worker needs to play any trial of a run, without a shared file system."""

    config: Config
    files: Sources
    frozen: bool = False  # for an agent that only plays
    hosting: Hosting = Hosting.COMPILED
    teachers: dict[str, Job] = field(default_factory=dict)  # by their heuristics' keys
    engine: str = field(default_factory=engine_digest)

    def for_evaluation(self, episodes: int) -> Job:
        """Its agents without learning or exploration, in their own worlds but on fresh starts."""
        changes = dict.fromkeys(("steps", "evaluation", "start_from"))
        config = self.config.reseeded("evaluation", same_mazes=True).model_copy(
            update=changes | {"episodes": episodes, "save_agents": 0}
        )
        return replace(self, config=config, frozen=True)


def read_sources(config: Config) -> Sources:
    """The files that a config names. The runs that it names are read trial by trial."""
    sources = Sources()
    for block in config.components:
        paths: list[Path] = []
        map_paths([value for key, value in block if key != "source"], paths.append)
        files = (file for path in paths for file in files_in(path))
        sources.update({file: read_limited(file, block.max_file_bytes) for file in files})
        sources.origins |= {path: origin(path) for path in paths if path.suffix == ".py"}
    for path in sources.origins:
        sources.hold_neighbours(path, neighbours(path))
    return sources
