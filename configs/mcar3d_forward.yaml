# AP-HARL-FORWARD: successful episodes lay pheromone, which then advises the learner.
# Parameters are from Table 3 of Bromuri (2019).
extends: mcar3d_sarsa.yaml

heuristic:
  name: pheromone
  strategy: forward    # also count the pheromone one step ahead
  psi: 0.3             # weight of the advice: 0 ignores it, 1 always follows it
  eta: 10              # advice wins if its Q is within psi·eta/(1 − psi) of the best
  rho: 0.99            # share of the pheromone that evaporation leaves
