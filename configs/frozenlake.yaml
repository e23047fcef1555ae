# FrozenLake-v1: cross slippery ice without falling in. The return is the chance of arriving;
# Gymnasium calls 0.7 solved. Training scores include random moves, so judge with `harl eval`.
trials: 20             # independent agents
episodes: 10000        # for each

scenario:
  name: transition_table  # compiled from the table that the environment publishes
  id: FrozenLake-v1       # its states are whole numbers, so no tiling is needed

algorithm:
  name: q_learning     # learns the best policy even while it explores
  traces: none
  alpha: {start: 0.2, decay: 0.9995}  # a shrinking step size averages out the slips
  gamma: 0.99          # discount
  epsilon: 0.1         # chance of a random action
