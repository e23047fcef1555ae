# AP-HARL-BACKWARD in Table 5 of Bromuri (2019), as published.
extends: mcar3d_sarsa.yaml

heuristic: {name: pheromone, strategy: backward, psi: 0.1, eta: 10, rho: 0.99}
