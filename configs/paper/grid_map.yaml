# Figure 4.1 of the grid study: one agent after 20 episodes.
# Figure 4.2 adds algorithm.depth=1000, and Figure 4.3 algorithm.selection=roulette as well.
extends: ../grid_ahc.yaml
trials: 1
episodes: 20

algorithm:
  marking: remember    # so that the picture shows every cell that was ever visited
