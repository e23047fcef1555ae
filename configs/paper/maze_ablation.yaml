# Why the maze of Bromuri (2019) is run without the author's carried traces.
extends: maze_sarsa.yaml
trials: 20

sweep:
  cases:
    traces cleared: {}
    traces carried: {algorithm.carry_traces: true}
  grid:
    heuristic:
      - none
      - {name: pheromone, strategy: backward, psi: 0.1}
      - {name: pheromone, strategy: forward, psi: 0.1}
