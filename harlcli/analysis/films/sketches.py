"""Simple drawings of the compiled scenarios, and a chart that suits any state."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from harlcli.analysis.films.frames import FONT, SIZE, spread
from harlcli.analysis.pictures.colours import BLUE, MARK, ORANGE, VERMILION, WALL
from harlcli.scenarios.cartpole import HALF_POLE, TRACK_END
from harlcli.scenarios.mountain_car import LEFT, RIGHT

Point = tuple[float, float]
State = NDArray[np.float64]

OVERSAMPLING = 2  # Pillow draws without smoothing
MAX_CHARTED = 12  # dimensions


class Canvas:
    """Takes coordinates in a world's own units, y upward, and sizes in pixels."""

    def __init__(self, across: Point, upward: Point) -> None:
        self.across, self.upward = across, upward
        self.image = Image.new("RGB", (SIZE[0] * OVERSAMPLING, SIZE[1] * OVERSAMPLING), "white")
        self.pen = ImageDraw.Draw(self.image)

    def line(self, points: Iterable[Point], colour: str, width: int) -> None:
        self.pen.line([*map(self._pixel, points)], colour, width * OVERSAMPLING, "curve")

    def disc(self, centre: Point, colour: str, radius: int) -> None:
        (x, y), r = self._pixel(centre), radius * OVERSAMPLING
        self.pen.ellipse((x - r, y - r, x + r, y + r), colour)

    def picture(self) -> Image.Image:
        return self.image.reduce(OVERSAMPLING)

    def _pixel(self, point: Point) -> Point:
        (left, right), (bottom, top), (width, height) = self.across, self.upward, self.image.size
        return (
            (point[0] - left) / (right - left) * width,
            (top - point[1]) / (top - bottom) * height,
        )


def cars(state: State, scenario: Any) -> Image.Image:
    """A hill for each axis, side by side."""
    positions, pitch = state[::2], 1.15 * (RIGHT - LEFT)
    canvas = Canvas((LEFT - 0.135, LEFT - 0.135 + pitch * len(positions)), (-1.3, 1.7))
    hill, goal = np.linspace(LEFT, RIGHT, 60), scenario.goal_position
    for axis, position in enumerate(positions):
        shift, summit = axis * pitch, math.sin(3 * goal)
        canvas.line(zip(hill + shift, np.sin(3 * hill), strict=True), WALL, 5)
        canvas.line([(goal + shift, summit), (goal + shift, summit + 0.5)], ORANGE, 7)
        canvas.disc((position + shift, math.sin(3 * position) + 0.15), BLUE, 15)
    return canvas.picture()


def acrobot(state: State, scenario: Any) -> Image.Image:
    canvas = Canvas((-3.3, 3.3), (-2.2, 2.2))
    upper, lower = state[0], state[0] + state[1]
    elbow = (math.sin(upper), -math.cos(upper))
    tip = (elbow[0] + math.sin(lower), elbow[1] - math.cos(lower))
    canvas.line([(-2.5, 1), (2.5, 1)], MARK, 5)
    canvas.line([(0, 0), elbow, tip], BLUE, 13)
    for joint, colour in (((0, 0), WALL), (elbow, ORANGE), (tip, VERMILION)):
        canvas.disc(joint, colour, 9)
    return canvas.picture()


def cartpole(state: State, scenario: Any) -> Image.Image:
    canvas, (x, _, angle, _) = Canvas((-2.7, 2.7), (-1.2, 2.4)), state
    top = (x + 2 * HALF_POLE * math.sin(angle), 2 * HALF_POLE * math.cos(angle))
    canvas.line([(-TRACK_END, -0.2), (TRACK_END, -0.2)], WALL, 5)
    canvas.line([(x - 0.3, 0), (x + 0.3, 0)], BLUE, 30)
    canvas.line([(x, 0), top], ORANGE, 10)
    return canvas.picture()


SKETCHES: dict[str, Callable[[State, Any], Image.Image]] = {
    "mountain_car": cars,
    "mountain_car_3d": cars,
    "acrobot": acrobot,
    "cartpole": cartpole,
}


def chart(states: NDArray[np.float64], step: int) -> Image.Image:
    """A strip for each number of the state, drawn from the first step to this one."""
    series = np.nan_to_num(states[:, :MAX_CHARTED], posinf=0, neginf=0).T
    last = len(states) - 1
    canvas = Canvas((-0.4 * last, 1.03 * last), (-len(series), 0))
    steps = spread(step, SIZE[0])
    for d, values in enumerate(series):
        shares = (values - values.min()) / np.ptp(values) if np.ptp(values) else 0 * values + 0.5
        heights = 0.1 + 0.8 * shares - (d + 1)
        canvas.line([(0, -d - 1), (last, -d - 1)], MARK, 1)
        canvas.line(zip(steps, heights[steps], strict=True), BLUE, 3)
        canvas.disc((step, heights[step]), VERMILION, 5)
    picture = canvas.picture()
    pen = ImageDraw.Draw(picture)
    for d in range(len(series)):
        middle = (6, (d + 0.5) / len(series) * picture.height)
        pen.text(middle, f"[{d}]  {states[step, d]:.4g}", WALL, FONT, anchor="lm")
    return picture
