# What Table 4 of Bromuri (2019) owes to each of the author's departures: each case undoes some.
extends: mcar_sarsa.yaml

sweep:
  cases:
    as published: {}
    traces cleared: {algorithm.carry_traces: false}
    time limit bootstrapped: {algorithm.timeout: bootstrap}
    no bias: {tiling.bias: false}
    even offsets: {tiling.offsets: asymmetric}
    ε as in the text: {algorithm.epsilon: 0.025}
    all undone:
      algorithm: {carry_traces: false, timeout: bootstrap, epsilon: 0.025}
      tiling: {bias: false, offsets: asymmetric}
  grid:
    heuristic:
      - none
      - {name: pheromone, strategy: backward, psi: 0.3}
      - {name: pheromone, strategy: forward, psi: 0.3}
