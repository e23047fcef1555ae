name: algorithm.depth=9
seed: 0
trials: 2
episodes: 5
scenario:
  name: grid
  max_steps: 5000
  size: 4
  start: edge
algorithm:
  name: ahc
  depth: 9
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
save_agents: 1
