name: algorithm.depth=0
seed: 3580363609217
trials: 2
episodes: 5
scenario:
  name: grid
  max_steps: 5000
  size: 4
  start: edge
algorithm:
  name: ahc
  depth: 0
  gamma: 0.9
  marking: reset
  selection: greedy
  weights:
    highest: 75.0
    lower: 10.0
    unvisited: 10.0
    visited: 5.0
  punish: false
tiling:
  name: tabular
heuristic:
  name: none
