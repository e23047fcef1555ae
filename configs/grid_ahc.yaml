# The Adaptive Heuristic Critic on an open grid: it climbs its neighbours' utilities to the goal.
trials: 100
episodes: 100

scenario:
  name: grid
  size: 16
  start: edge          # or any, top_left; the goal is in the centre

algorithm:
  name: ahc
  depth: 0             # utility passes back to the previous depth + 1 cells
  marking: reset       # mark visited cells until the goal is found; or none, remember
  selection: greedy    # or roulette
