# HA-SARSA(λ) + Pheromone in Table 5 of Bromuri (2019), as published.
extends: mcar3d_sarsa.yaml

heuristic: {name: saved, source: mcar3d_backward.yaml, psi: 0.01, eta: 10}
