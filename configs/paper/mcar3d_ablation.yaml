# What Table 5 of Bromuri (2019) owes to each of the author's departures: each case undoes some.
extends: mcar3d_sarsa.yaml

sweep:
  cases:
    as published: {}
    traces cleared: {algorithm.carry_traces: false}
    time limit bootstrapped: {algorithm.timeout: bootstrap}
    no bias: {tiling.bias: false}
    even offsets: {tiling.offsets: asymmetric}
    ε as in the text: {algorithm.epsilon.per: episode}
    gravity on both axes: {scenario: {gravity: both_axes, max_steps: 5000}}
    all undone:
      scenario: {gravity: both_axes, max_steps: 5000}
      algorithm: {carry_traces: false, timeout: bootstrap, epsilon.per: episode}
      tiling: {bias: false, offsets: asymmetric}
  grid:
    heuristic:
      - none
      - {name: pheromone, strategy: backward, psi: 0.1}
      - {name: pheromone, strategy: forward, psi: 0.3}
