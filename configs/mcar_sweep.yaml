# The search of Table 2 in Bromuri (2019): 75 cells of 25 trials and 50 episodes.
# Run it with: harl sweep configs/mcar_sweep.yaml
extends: mcar_backward.yaml
trials: 25
episodes: 50

sweep:
  metric: mean         # rank by the mean score over all episodes
  confirm_trials: 100  # the winner is run again on this many fresh seeds
  grid:                # every combination is a cell
    heuristic.psi: [0.001, 0.01, 0.1, 0.3, 0.5]
    heuristic.eta: [1, 5, 10]
    heuristic.rho: [0.1, 0.3, 0.6, 0.9, 0.99]
