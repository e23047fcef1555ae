# MiniGrid: fetch the key, unlock the door and reach the green square. Needs the `minigrid` extra.
extends: minigrid_empty.yaml
episodes: 500

scenario:
  id: minigrid:MiniGrid-DoorKey-5x5-v0
  wrappers: [minigrid.wrappers.FullyObsWrapper]  # the whole grid, so that no two states look alike
  observe: [image]

algorithm:
  name: dyna_q         # replays what it has seen, since rewards are rare
  gamma: 0.9
  epsilon: 0.05
  initial_value: 1     # no return is higher, so it tries whatever it has not
  planning_steps: 50
