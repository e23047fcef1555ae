"""Reruns the experiments of Bromuri (2019) and of the Adaptive Heuristic Critic grid study."""
