# HA-SARSA(λ): a hand-made rule advises the learner. Parameters are from Table 3 of Bromuri (2019).
extends: mcar_sarsa.yaml

heuristic:
  name: static         # push the way that gains the most speed
  psi: 0.1             # weight of the advice: 0 ignores it, 1 always follows it
  eta: 1               # advice wins if its Q is within psi·eta/(1 − psi) of the best
