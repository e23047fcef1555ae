# Gymnasium's Blackjack-v1, learned in a table. The house wins: the best return is about −0.045.
trials: 8
episodes: 200000

scenario:
  id: Blackjack-v1

algorithm:
  name: q_learning
  traces: none
  alpha: {start: 0.1, decay: 0.99997, floor: 0.003}  # small at the end, since the cards are noisy
  epsilon: 0.3         # Q-learning learns the best play however much it explores
  gamma: 1
