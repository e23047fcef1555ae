# SARSA(λ) in Table 5 of Bromuri (2019), as published: with the author's departures from the text.
extends: ../mcar3d_sarsa.yaml

scenario:
  gravity: pushed_axis # a push freezes the other axis's velocity
  max_steps: 1000

algorithm:
  carry_traces: true   # traces are never cleared between episodes
  timeout: terminal    # the time limit is treated as an end of the task
  epsilon: {start: 0.5, decay: 0.9, per: step}

tiling:
  bias: true
  offsets: random
