# LunarLander-v3, stepped in Gymnasium itself: land between the flags. Solved at a return of 200.
# Needs Box2D (the `box2d` extra). Far slower than the compiled scenarios: expect minutes.
trials: 4              # independent agents
steps: 400000          # for each; a budget of steps, since episodes vary tenfold in length

scenario:
  name: gymnasium
  id: LunarLander-v3

algorithm:
  name: sarsa
  alpha: {start: 0.3, decay: 0.998}     # the step size shrinks each episode
  epsilon: {start: 0.05, decay: 0.998}  # and so does the chance of a random action
  gamma: 0.995         # far-sighted enough to prefer landing to hovering
  lambda: 0.8          # how far back each reward is credited

# The state: 0 x, 1 y, 2 and 3 their velocities, 4 angle, 5 spin, 6 and 7 each leg's contact.
tiling:
  tiles: [5, 6, 6, 6, 6, 5, 2, 2]
  bounds:              # where flights mostly stay; anything beyond counts as the edge
    [[-0.8, 0.8], [-0.1, 1.4], [-0.8, 0.8], [-1, 0.4], [-0.5, 0.5], [-0.6, 0.6], [0, 1], [0, 1]]
  groups:              # small groups learn fast; the last adds what they leave out
    - [0, 2, 4]        # steering
    - [1, 3, 6, 7]     # descent
    - [2, 4, 5]        # balance
    - [0, 1, 2, 3, 4, 5, 6, 7]
  layers: 8            # for each group
  hash_size: 8192      # rows per layer, in place of the last group's 129,600 tiles
