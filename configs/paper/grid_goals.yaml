# A question that the grid study leaves open: does roulette find the better of two goals more often?
# An episode's return plus its steps is the value of the goal that it reached.
extends: ../grid_ahc.yaml
trials: 400
episodes: 200

scenario:
  goals:
    - {at: [8, 8], value: 100}
    - {at: [12, 12], value: 1000}  # worth the detour from every cell

algorithm:
  depth: 1000

sweep:
  grid:
    scenario.start: [edge, top_left]
    algorithm.selection: [greedy, roulette]
