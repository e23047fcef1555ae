# HA-SARSA(λ) in Table 5 of Bromuri (2019), as published.
extends: mcar3d_sarsa.yaml

heuristic: {name: static, psi: 0.01, eta: 5}
