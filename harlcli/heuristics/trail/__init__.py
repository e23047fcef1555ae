"""Trail: advice on the quickest way to the goal, learned from the agent's own steps.

Where states can be counted it draws a map; elsewhere it follows a compass and then a slope.
"""

from harlcli.config import heuristics as settings
from harlcli.heuristics.context import Context
from harlcli.heuristics.trail.chart import fits_on_chart
from harlcli.heuristics.trail.guide import Guide
from harlcli.heuristics.trail.map import MapGuide
from harlcli.heuristics.trail.slope import SlopeGuide


def trail(given: settings.Trail, context: Context) -> Guide:
    guide = MapGuide if fits_on_chart(context.scenario) else SlopeGuide
    return guide(given, context)
