# Your own compiled heuristic: the rule is in momentum.py.
extends: ../mcar_sarsa.yaml

heuristic:
  name: custom
  file: momentum.py    # relative to this config
  params: {least_speed: 0.001}
  psi: 1               # always follow the advice; less lets the learner overrule it
