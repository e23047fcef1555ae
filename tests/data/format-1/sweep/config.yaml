name: sweep
trials: 2
episodes: 5
scenario:
  name: grid
  size: 4
algorithm:
  name: ahc
sweep:
  grid:
    algorithm.depth: [0, 9]
