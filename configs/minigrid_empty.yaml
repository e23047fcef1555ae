# MiniGrid: cross an empty room to the green square. Needs the `minigrid` extra.
trials: 8
episodes: 300

scenario:
  id: minigrid:MiniGrid-Empty-8x8-v0
  observe: [image, direction]  # and not the mission, which is text
  success: rewarded

algorithm:
  gamma: 0.95
  epsilon: 0.05

# Without a `tiling`, each distinct view gets a row of a hashed table.
