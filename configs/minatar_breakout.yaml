# MinAtar's Breakout: a point for each brick. Needs the `minatar` extra.
trials: 8
steps: 500000

scenario:
  id: MinAtar/Breakout-v1

algorithm:
  alpha: {start: 0.2, decay: 0.9999}

tiling: binary         # each cell of its four 10 × 10 planes is a feature
