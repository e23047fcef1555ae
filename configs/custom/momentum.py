"""Advice for Mountain Car: once the car is moving, push the way that it is going."""

from harlcli.plugin import NO_ADVICE, Heuristic

LEFT, RIGHT = 0, 2


class Momentum(Heuristic):
    least_speed: float = 0.0  # can be set, and swept, as heuristic.params.least_speed

    def advise(self, state, rng):
        velocity = state[1]
        if abs(velocity) <= self.least_speed:
            return NO_ADVICE
        return RIGHT if velocity > 0 else LEFT
