# Mountain Car: rock an underpowered car out of a valley.
# True online SARSA(λ) with no heuristic: the baseline. Parameters are from Table 1 of Bromuri (2019).
# Change any setting from the command line: harl run configs/mcar_sarsa.yaml algorithm.alpha=0.25
seed: 0                # the same seed gives the same results
trials: 100            # independent repetitions; intervals are over these
episodes: 200          # per trial

scenario:
  name: mountain_car
  max_steps: 1000      # an episode that lasts this long is cut off

algorithm:
  name: sarsa
  traces: true_online
  alpha: 0.5           # step size, shared out among the layers
  gamma: 1.0           # discount
  lambda: 0.9          # how far back each reward is credited
  epsilon: 0.025       # chance of a random action

tiling:
  tiles: [10, 10]      # along position and velocity
  layers: 10           # shifted copies of that grid
