# AP-HARL-BACKWARD in Table 4 of Bromuri (2019), as published.
extends: mcar_sarsa.yaml

heuristic: {name: pheromone, strategy: backward, psi: 0.3, eta: 10, rho: 0.99}
