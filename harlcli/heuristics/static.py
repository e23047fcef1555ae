"""The scenario's own hand-made rule."""

from harlcli.config import heuristics as settings
from harlcli.errors import SettingError
from harlcli.heuristics.context import Context
from harlcli.kernels.lanes import lane, where
from harlcli.kernels.protocols import Episode, Heuristic, Scenario, Sight


class Static(Heuristic):
    def __init__(self, given: settings.Static, context: Context) -> None:
        if type(context.scenario).merit is Scenario.merit:
            raise SettingError(
                "heuristic.name",
                "only the cars, mazes and grids have a static heuristic; "
                "write your own with `name: custom`",
            )
        super().__init__(given.psi, given.eta, given.beta)

    def advise(self, scenario: Scenario, sight: Sight, episode: Episode) -> int:
        merits = scenario.real_actions
        for action in range(scenario.actions):
            merits = where(lane(merits, action), scenario.merit(sight.state, action), merits)
        return self.favourite(merits, sight.allowed)
