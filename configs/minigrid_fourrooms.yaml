# MiniGrid: find the green square in four rooms. Needs the `minigrid` extra. The doors, the start and
# the goal move in every episode, so the agent learns a way of searching, and often runs out of time.
extends: minigrid_empty.yaml
trials: 4
episodes: 4000

scenario:
  id: minigrid:MiniGrid-FourRooms-v0
  kwargs: {agent_view_size: 3}  # few distinct views, so that each is met often
  observe: [image]

algorithm:
  name: sarsa          # traces cope better where different places look alike
  alpha: 0.1
  gamma: 0.95
  epsilon: 0.1
  lambda: 0.8
  initial_value: 0.2
