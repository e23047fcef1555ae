"""The cost of a step across learners, heuristics, scenarios, tilings and trace lengths."""

from benchmarks.speed.measuring import CONFIGS, Rows, nanoseconds, rates, times

SIZE = ("trials=12", "seed=7")
SAVED = f"name: saved, source: {CONFIGS / 'mcar_backward.yaml'}"
VARIANTS = {
    "SARSA(λ), true online": "heuristic=none",
    "replacing traces": "algorithm.traces=replacing",
    "accumulating traces": "algorithm={traces: accumulating, alpha: 0.1}",
    "one-step": "algorithm.traces=none",
    "Q(λ)": "algorithm.name=q_learning",
    "Expected SARSA(λ)": "algorithm.name=expected_sarsa",
    **{
        name: f"algorithm={name}" for name in ("n_step_sarsa", "double_q", "actor_critic", "dyna_q")
    },
    "Fourier basis, order 5": "tiling={name: fourier, order: 5}",
    "plug-in learner": f"algorithm={{name: custom, file: {CONFIGS / 'custom/learner.py'}}}",
    "static": "heuristic=static",
    "saved": f"heuristic={{{SAVED}}}",
    "saved, shaping": f"heuristic={{{SAVED}, apply: shaping}}",
    "backward": "heuristic=pheromone",
    **{
        f"backward, {option}": f"heuristic={{name: pheromone, {option}}}"
        for option in (
            *("local_updates: false", "beta: 2", "beta: 0.5", "apply: shaping", "deposit: ranked"),
            *("bounds: [0.01, 1]", "adaptive_psi: true", "colony: 4"),
            *("advice: proportional", "advice: softmax", "links: joint"),
        )
    },
    "forward": "heuristic={name: pheromone, strategy: forward}",
    "tabu": "heuristic=tabu",
    "trail": "heuristic=trail",
    "plug-in": f"heuristic={{name: custom, file: {CONFIGS / 'custom/momentum.py'}}}",
}
SCENARIOS = (
    *("mcar_sarsa", "mcar3d_sarsa", "maze_sarsa", "custom/rooms", "acrobot", "cartpole"),
    *("frozenlake", "cliffwalking", "taxi", "custom/puddle"),
)
TILINGS = (
    (4, 4, None),
    (8, 8, None),
    (10, 10, None),
    (13, 21, None),
    (16, 16, None),
    (32, 32, None),
    (16, 64, 1024),
)


def variants() -> Rows:
    yield "Mountain Car", "ns/step", "speed against plain"
    found = {name: rates("mcar_sarsa", *SIZE, change).learning for name, change in VARIANTS.items()}
    for name, rate in found.items():
        yield name, nanoseconds(rate), times(rate / next(iter(found.values())))


def scenarios() -> Rows:
    yield "config", "no heuristic, ns/step", "backward", "forward", "tabu", "trail"
    heuristics = ("pheromone", "{name: pheromone, strategy: forward}", "tabu", "trail")
    for config in SCENARIOS:
        size = (*SIZE, "episodes=200")
        plain = rates(config, *size).learning
        others = (rates(config, *size, f"heuristic={name}").learning for name in heuristics)
        yield config, nanoseconds(plain), *(times(rate / plain) for rate in others)


def tilings() -> Rows:
    yield (
        "Mountain Car",
        "ns/step",
        "ns per active tile",
        "with saving, ns/step",
        "backward, ns/step",
    )
    for layers, tiles, hashed in TILINGS:
        tiling = f"tiling={{layers: {layers}, tiles: {tiles}, hash_size: {hashed or 'null'}}}"
        plain, backward = (
            rates(config, *SIZE, tiling) for config in ("mcar_sarsa", "mcar_backward")
        )
        name = f"{layers} layers of {tiles}×{tiles}" + f", hashed to {hashed}" * bool(hashed)
        per_tile = f"{1e9 / plain.learning / layers:.1f}"
        yield (
            name,
            nanoseconds(plain.learning),
            per_tile,
            nanoseconds(plain.overall),
            nanoseconds(backward.learning),
        )


def traces() -> Rows:
    found = {
        t: rates("mcar_sarsa", *SIZE, f"algorithm.lambda={t}").learning
        for t in (0, 0.1, 0.35, 0.7, 0.9, 0.99)
    }
    yield "λ", *map(str, found)
    yield "ns/step", *map(nanoseconds, found.values())
    yield "against the cheapest", *(times(max(found.values()) / rate) for rate in found.values())


def critic() -> Rows:
    yield "", "ns/step", "cost against the row above"
    maze = rates("maze_sarsa", *SIZE).learning
    yield "maze, SARSA(λ)", nanoseconds(maze), ""
    rate = rates("maze_sarsa", *SIZE, "algorithm=ahc", "tiling=none").learning
    yield "maze, AHC", nanoseconds(rate), times(maze / rate)
    for selection in ("greedy", "roulette"):
        grid = ("trials=6", "scenario.size=256", f"algorithm.selection={selection}")
        shallow, deep = (
            rates("grid_ahc", *grid, f"algorithm.depth={d}").learning for d in (0, 1000)
        )
        yield f"256×256 grid, {selection}, depth 0", nanoseconds(shallow), ""
        yield f"256×256 grid, {selection}, depth 1000", nanoseconds(deep), times(shallow / deep)
