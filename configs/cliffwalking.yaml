# CliffWalking-v1: the shortest path, 13 steps, runs along the edge of a cliff.
# Q-learning finds it, as `harl eval` shows, though random moves make it fall while it trains.
# With algorithm.name=sarsa it learns a longer, safer path instead.
trials: 20             # independent agents
episodes: 500          # for each

scenario:
  name: transition_table  # compiled from the table that the environment publishes
  id: CliffWalking-v1     # its states are whole numbers, so no tiling is needed

algorithm:
  name: q_learning
  traces: none
  alpha: 0.5           # step size
  epsilon: 0.1         # chance of a random action
