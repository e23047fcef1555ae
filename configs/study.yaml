# Four methods on eight tasks, each tuned as hard on each task, and then rerun on fresh seeds.
#   harl sweep configs/study.yaml --out study
#   harl report study --baseline sarsa --table aggregate --format latex --figures study --plot aggregate
trials: 16
episodes: 100
save_agents: 0

sweep:
  grid:
    scenario:
      - mountain_car
      - puddle_world
      - cartpole
      - {name: maze, size: 15}
      - {name: maze, size: 15, slip: 0.2}
      - {name: transition_table, id: CliffWalking-v1}
      - {name: transition_table, id: FrozenLake-v1}
      - {name: transition_table, id: Taxi-v4}
  search:                # every method gets the same points, on every task
    algorithm.alpha: {log: [0.1, 1.5]}
    algorithm.epsilon: {log: [0.001, 0.3]}
  samples: 16
  race: true             # trials go to the settings that may still win
  confirm_trials: 30
  cases:
    sarsa: {algorithm: sarsa}
    q_learning: {algorithm: q_learning}
    n_step_sarsa: {algorithm: n_step_sarsa}
    dyna_q: {algorithm: dyna_q}
