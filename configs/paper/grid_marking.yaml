# Section 4.2 of the grid study: does marking visited cells help? Its Figures 4.4 to 4.6.
extends: ../grid_ahc.yaml
trials: 400

sweep:
  grid:
    algorithm.marking: [none, remember, reset]
