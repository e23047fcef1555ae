# Taxi-v4: fetch a passenger and deliver them. The best possible mean return is 7.93 (`optimum` in
# trials.csv), just under Gymnasium's threshold of 8. Score the agents with `harl eval`.
trials: 20             # independent agents
episodes: 10000        # for each

scenario:
  name: transition_table  # compiled from the table that the environment publishes
  id: Taxi-v4             # its action mask is honoured

algorithm:
  name: q_learning
  traces: none
  alpha: 1             # nothing here is left to chance, so one sample is the whole truth
  initial_value: 20    # no return is higher, so every promising action gets tried
  epsilon: 0           # which makes random actions needless
