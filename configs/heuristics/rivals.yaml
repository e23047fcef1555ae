# What is tuned in each rival of the planner. `python -m benchmarks.heuristics --tune` searches these
# ranges on every task, with initial values and tiles to suit it.
scenario: mountain_car
trials: 20
save_agents: 0

sweep:
  samples: 200
  sampler: tpe
  race: true
  search:
    algorithm.gamma: {uniform: [0.5, 1]}
    algorithm.epsilon.start: {log: [0.001, 1]}
    algorithm.epsilon.decay: {uniform: [0.3, 1]}
  cases:
    sarsa:
      algorithm: sarsa
      search:
        algorithm.alpha.start: &alpha {log: [0.02, 1.6]}
        algorithm.alpha.decay: &decay {uniform: [0.95, 1]}
        algorithm.lambda: {uniform: [0, 1]}
    dyna:
      algorithm: dyna_q
      search:
        algorithm.alpha.start: *alpha
        algorithm.alpha.decay: *decay
        algorithm.planning_steps: {log: [2, 50]}
        algorithm.outcomes: {log: [1, 200]}
    sweeping:
      algorithm: prioritized_sweeping
      search:
        algorithm.alpha: {uniform: [0, 1]}
        algorithm.planning_steps: {log: [2, 150]}
