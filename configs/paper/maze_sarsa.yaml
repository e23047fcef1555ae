# SARSA(λ) in Table 6 of Bromuri (2019). The maze takes none of the author's departures.
extends: ../maze_sarsa.yaml
