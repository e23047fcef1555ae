# A maze: walk from [0, 0] to [25, 25]. Each trial gets a maze of its own.
# True online SARSA(λ) with no heuristic: the baseline. Parameters are from Table 1 of Bromuri (2019).
# Change any setting from the command line: harl run configs/maze_sarsa.yaml algorithm.alpha=0.25
seed: 0                # the same seed gives the same results
trials: 100            # independent repetitions; intervals are over these
episodes: 200          # per trial

scenario:
  name: maze
  size: 30
  density: 0.25        # chance that a cell is a wall
  max_steps: 5000      # an episode that lasts this long is cut off

algorithm:
  name: sarsa
  traces: true_online
  alpha: 0.1           # step size, shared out among the layers
  gamma: 0.99          # discount
  lambda: 0.9          # how far back each reward is credited
  epsilon: 0.1         # chance of a random action

tiling:
  tiles: [20, 20]      # along rows and columns
  layers: 10           # shifted copies of that grid
