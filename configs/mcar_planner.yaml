# The planner learns a model from the agent's own steps, and plans in it. It needs no tuning.
trials: 10             # a real step takes some 40 µs of planning
scenario: mountain_car
heuristic: planner
