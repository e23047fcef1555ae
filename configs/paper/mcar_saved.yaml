# HA-SARSA(λ) + Pheromone in Table 4 of Bromuri (2019), as published.
extends: mcar_sarsa.yaml

heuristic: {name: saved, source: mcar_backward.yaml, psi: 0.1, eta: 5}
