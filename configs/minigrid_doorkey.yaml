# MiniGrid: fetch the key, unlock the door and reach the green square. Needs the `minigrid` extra.
extends: minigrid_empty.yaml
episodes: 500

scenario:
  id: minigrid:MiniGrid-DoorKey-5x5-v0
  wrappers: [minigrid.wrappers.FullyObsWrapper]  # the whole grid, so that no two states look alike
  observe: [image]
