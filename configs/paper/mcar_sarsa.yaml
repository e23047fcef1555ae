# SARSA(λ) in Table 4 of Bromuri (2019), as published: with the author's departures from the text.
extends: ../mcar_sarsa.yaml

algorithm:
  carry_traces: true   # traces are never cleared between episodes
  timeout: terminal    # the time limit is treated as an end of the task
  epsilon: {start: 0.025, decay: 0.99, per: step}

tiling:
  bias: true
  offsets: random
