"""An underpowered car that must rock back and forth to climb out of a valley."""

from harlcli.config import scenarios as settings
from harlcli.kernels.protocols import Dimension, Scenario
from harlcli.kernels.random import Random
from harlcli.kernels.struct import Floats
from harlcli.kernels.trig import cos

LEFT, RIGHT, TOP_SPEED = -1.2, 0.6, 0.07
FORCE, GRAVITY = 0.001, 0.0025
AXIS = [Dimension(LEFT, RIGHT), Dimension(-TOP_SPEED, TOP_SPEED)]
NEAR_OPTIMAL_STEPS = 97.7  # the best known policy's mean over the starts, with the goal at 0.5

PUSH = (-FORCE, 0.0, FORCE)
PUSH_X = (0.0, -FORCE, FORCE, 0.0, 0.0)
PUSH_Y = (0.0, 0.0, 0.0, -FORCE, FORCE)


def accelerate(position: float, velocity: float, push: float) -> float:
    return min(max(velocity + (push + cos(3 * position) * -GRAVITY), -TOP_SPEED), TOP_SPEED)


def move(position: float, velocity: float) -> tuple[float, float]:
    """The left wall stops the car dead."""
    position = min(max(position + velocity, LEFT), RIGHT)
    return position, 0.0 if position == LEFT and velocity < 0.0 else velocity


class Car(Scenario):
    goal_position: float
    goal_reward: float

    def outcome(self, arrived: bool) -> tuple[float, int]:
        return (self.goal_reward, 1) if arrived else (-1.0, 0)


class MountainCar(Car):
    """State: position and velocity. Actions: push left, coast, push right. Starts at rest in
    [−0.6, −0.4]; each step costs 1; ends at the goal position."""

    def __init__(self, given: settings.MountainCar) -> None:
        super().__init__(3, AXIS, time_limit=1000)
        self.goal_position, self.goal_reward = given.goal_position, given.goal_reward
        self.reward_threshold = -110.0
        if given.goal_position == 0.5:
            self.optimum = NEAR_OPTIMAL_STEPS

    def start(self, state: Floats, rng: Random) -> None:
        state[0], state[1] = rng.uniform(-0.6, -0.4), 0.0

    def ahead(self, state: Floats, action: int) -> tuple[float, float]:
        return move(state[0], accelerate(state[0], state[1], PUSH[action]))

    def step(self, state: Floats, action: int, rng: Random) -> tuple[float, int]:
        position, velocity = self.ahead(state, action)
        state[0], state[1] = position, velocity
        return self.outcome(position >= self.goal_position)

    def merit(self, state: Floats, action: int) -> float:
        return abs(self.ahead(state, action)[1])


class MountainCar3d(Car):
    """State: x, its velocity, y, its velocity. Actions: coast, west, east, south, north. Each axis
    moves as Mountain Car does; ends when both are at the goal position."""

    pushed_axis_only: bool

    def __init__(self, given: settings.MountainCar3d) -> None:
        super().__init__(5, AXIS * 2, time_limit=5000)
        self.goal_position, self.goal_reward = given.goal_position, given.goal_reward
        self.pushed_axis_only = given.gravity == "pushed_axis"

    def start(self, state: Floats, rng: Random) -> None:
        state[0], state[1] = rng.uniform(-0.6, -0.4), 0.0
        state[2], state[3] = rng.uniform(-0.6, -0.4), 0.0

    def axis_ahead(
        self, position: float, velocity: float, push: float, other_push: float
    ) -> tuple[float, float]:
        frozen = self.pushed_axis_only and other_push != 0.0
        accelerated = accelerate(position, velocity, push)
        return move(position, velocity if frozen else accelerated)

    def ahead(self, state: Floats, action: int) -> tuple[float, float, float, float]:
        x, vx = self.axis_ahead(state[0], state[1], PUSH_X[action], PUSH_Y[action])
        y, vy = self.axis_ahead(state[2], state[3], PUSH_Y[action], PUSH_X[action])
        return x, vx, y, vy

    def step(self, state: Floats, action: int, rng: Random) -> tuple[float, int]:
        x, vx, y, vy = self.ahead(state, action)
        state[0], state[1], state[2], state[3] = x, vx, y, vy
        return self.outcome(min(x, y) >= self.goal_position)

    def merit(self, state: Floats, action: int) -> float:
        _, vx, _, vy = self.ahead(state, action)
        return abs(vx) + abs(vy)
