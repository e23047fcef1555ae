# AP-HARL-FORWARD in Table 5 of Bromuri (2019), as published.
extends: mcar3d_sarsa.yaml

heuristic: {name: pheromone, strategy: forward, psi: 0.3, eta: 10, rho: 0.99}
