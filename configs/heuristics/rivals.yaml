# What is tuned in each rival of the planner. `python -m benchmarks.heuristics --tune` starts from
# these ranges on every task, with initial values and tiles to suit it, and then narrows them.
scenario: mountain_car
trials: 2
save_agents: 0

sweep:
  samples: 40
  grid:
    algorithm.gamma: [0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.997, 1]
    algorithm.epsilon.start: [0, 0.003, 0.01, 0.03, 0.1, 0.3, 1]
    algorithm.epsilon.decay: [0.3, 0.6, 0.8, 0.9, 0.97, 0.99, 1]
  cases:
    sarsa:
      algorithm: sarsa
      grid:
        algorithm.alpha.start: &alpha [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.3, 1.6]
        algorithm.alpha.decay: &decay [0.95, 0.98, 0.99, 0.997, 1]
        algorithm.lambda: [0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 1]
        tiling.layers: [8, 32]
    dyna:
      algorithm: dyna_q
      grid:
        algorithm.alpha.start: *alpha
        algorithm.alpha.decay: *decay
        algorithm.planning_steps: [2, 5, 10, 20, 50]
        algorithm.outcomes: [1, 16, 200]
        tiling.layers: [4, 16]
    sweeping:
      algorithm: prioritized_sweeping
      grid:
        algorithm.alpha: [0, 0.03, 0.1, 0.3, 1]
        algorithm.planning_steps: [2, 5, 10, 20, 50, 150]
        tiling.layers: [1]
