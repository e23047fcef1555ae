"""Every heuristic against tuned SARSA(λ); docs/heuristics.md reports the results."""
