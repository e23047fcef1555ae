# The search of Table 2 in Bromuri (2019), for every method. Its winners are Table 3.
extends: mcar3d_saved.yaml
trials: 25
episodes: 50

sweep:
  metric: mean
  cases:
    sarsa: {heuristic: static, grid: {heuristic.psi: [0], heuristic.eta: [1]}}  # ψ = 0 is no advice
    static: {heuristic: static}
    backward:
      heuristic: {name: pheromone, strategy: backward}
      grid: {heuristic.rho: [0.1, 0.3, 0.6, 0.9, 0.99]}
    forward:
      heuristic: {name: pheromone, strategy: forward}
      grid: {heuristic.rho: [0.1, 0.3, 0.6, 0.9, 0.99]}
    saved: {}
  grid:
    heuristic.psi: [0.001, 0.01, 0.1, 0.3, 0.5]
    heuristic.eta: [1, 5, 10]
