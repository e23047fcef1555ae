# MiniGrid: cross an empty room to the green square. Needs the `minigrid` extra.
trials: 8
episodes: 300

scenario:
  id: minigrid:MiniGrid-Empty-8x8-v0
  observe: [image, direction]  # and not the mission, which is text
  success: rewarded

algorithm:
  name: dyna_q         # replays what it has seen, since rewards are rare
  gamma: 0.9
  epsilon: 0.05
  initial_value: 1     # no return is higher, so it tries whatever it has not
  planning_steps: 50

# Without a `tiling`, each distinct view gets a row of a hashed table.
