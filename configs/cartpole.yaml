# Gymnasium's CartPole-v1, compiled: balance a pole for 500 steps. Solved at a return of 475.
# Train with `harl run`, then score the agents with `harl eval` on the directory that it makes.
trials: 20             # independent agents
episodes: 1500         # for each

scenario:
  name: cartpole

algorithm:
  name: sarsa
  alpha: {start: 0.4, decay: 0.999}    # the step size shrinks each episode
  epsilon: {start: 0.1, decay: 0.997}  # and so does the chance of a random action
  gamma: 0.99          # discount
  lambda: 0.9          # how far back each reward is credited
  initial_value: 100   # what balancing for ever is worth, so only a fall lowers a value

tiling:
  tiles: 7             # along position, angle and their velocities
  layers: 10           # shifted copies of that grid
