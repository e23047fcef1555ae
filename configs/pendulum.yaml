# Gymnasium's Pendulum-v1: swing a weak pendulum up and hold it there. The best return is about −146.
trials: 8
episodes: 1000

scenario:
  id: Pendulum-v1
  action_bins: 3       # its torque is continuous; this offers −2, 0 and 2

algorithm:
  alpha: {start: 0.6, decay: 0.998}
  epsilon: 0           # every step costs, so a first Q of 0 is optimistic and explores by itself
  gamma: 0.97
  lambda: 0.8

tiling:
  tiles: [6, 6, 10]    # the angle's cosine and sine, and its velocity
  layers: 16
