# RS-BACKWARD in Table 7 of Bromuri (2019), as published.
extends: mcar_sarsa.yaml

heuristic: {name: pheromone, apply: shaping, rho: 0.99}
