# A question that the grid study leaves open: does punishing long routes shorten them?
extends: ../grid_ahc.yaml
episodes: 500
save_agents: 100       # all of them, so that `harl eval` can walk their routes

algorithm:
  depth: 1000

sweep:
  grid:
    algorithm.selection: [greedy, roulette]
    algorithm.punish: [false, true]
