name: run
seed: 0
trials: 2
episodes: 60
scenario:
  name: maze
  max_steps: 5000
  layout: inputs/782f9d4aeadb/maze.txt
  size: 30
  density: 0.25
  start: [0, 0]
algorithm:
  name: sarsa
  traces: true_online
  alpha: 0.5
  gamma: 1.0
  lambda: 0.9
  epsilon: 0.025
  initial_value: 0.0
  carry_traces: false
  timeout: bootstrap
tiling:
  name: tiles
  tiles: 3
  layers: 10
  offsets: random
  bias: false
heuristic:
  name: pheromone
  psi: 0.3
  eta: 10.0
  beta: 1.0
  rho: 0.99
  strategy: backward
  apply: selection
  advice: greedy
  links: additive
  initial: 0.1
  local_updates: true
  deposit: elitist
  ranks: 5
  adaptive_psi: false
  colony: 1
