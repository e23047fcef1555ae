# Tabu and trail, at their defaults, against no heuristic. All three share the learner's settings.
extends: ../mcar_sarsa.yaml
trials: 10
save_agents: 0

algorithm: {alpha: 0.75, lambda: 0.9, epsilon: 0}  # the benchmark puts each scenario's best here

sweep:
  confirm_trials: 50
  cases:
    none: {heuristic: none}
    tabu: {heuristic: tabu}
    trail: {heuristic: trail}
