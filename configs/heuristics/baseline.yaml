# Tunes true online SARSA(λ), the baseline that every heuristic has to beat.
# `python -m benchmarks.heuristics` runs this on each scenario, then the 12 best cells on 50 trials.
extends: ../mcar_sarsa.yaml
trials: 4
save_agents: 0

sweep:
  grid:
    algorithm.alpha: [0.1, 0.25, 0.5, 0.75, 1, 1.3]
    algorithm.lambda: [0.3, 0.6, 0.8, 0.9, 0.95, 0.98]
    algorithm.epsilon: [0, 0.01, 0.1]
