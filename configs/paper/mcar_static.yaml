# HA-SARSA(λ) in Table 4 of Bromuri (2019), as published.
extends: mcar_sarsa.yaml

heuristic: {name: static, psi: 0.1, eta: 1}
