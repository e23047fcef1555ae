# A question that the grid study leaves open: how does convergence grow with the grid?
extends: ../grid_ahc.yaml
trials: 50

scenario:
  max_steps: 1000000   # no episode is cut off

sweep:
  cases:
    "8": {scenario.size: 8, episodes: 100}
    "16": {scenario.size: 16, episodes: 200}
    "32": {scenario.size: 32, episodes: 600}
    "64": {scenario.size: 64, episodes: 1800}
  grid:
    algorithm.marking: [none, remember, reset]
