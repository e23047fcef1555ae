# Gymnasium's Acrobot-v1, compiled: swing a two-link arm above the bar. Solved at a return of -100.
# Train with `harl run`, then score the agents with `harl eval` on the directory that it makes.
trials: 20             # independent agents
episodes: 3000         # for each

scenario:
  name: acrobot

algorithm:
  name: sarsa
  alpha: {start: 0.2, decay: 0.999}  # the step size shrinks each episode, so the policy settles
  lambda: 0.8          # how far back each reward is credited
  epsilon: 0           # no random actions: every step costs, so whatever is untried looks best

tiling:
  tiles: 8             # along each of the two angles and their velocities
  layers: 10           # shifted copies of that grid
