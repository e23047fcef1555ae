# Trail: the agent's own steps show the quickest way to the goal. It needs no tuning.
extends: maze_sarsa.yaml

algorithm:
  epsilon: 0           # trail does its own exploring

heuristic:
  name: trail
