# RS-SARSA(λ) + Pheromone in Table 7 of Bromuri (2019), as published.
extends: mcar_sarsa.yaml

heuristic: {name: saved, source: mcar_backward.yaml, apply: shaping}
