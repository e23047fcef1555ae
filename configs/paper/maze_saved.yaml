# HA-SARSA(λ) + Pheromone in Table 6 of Bromuri (2019). Each trial's pheromone is from its own maze.
# Table 3 prints ψ twice here and no η, so η is Mountain Car's.
extends: maze_sarsa.yaml

heuristic: {name: saved, source: maze_backward.yaml, psi: 0.1, eta: 5}
