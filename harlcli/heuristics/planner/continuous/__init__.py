"""Simulated learning in a model of regression trees.

The trees are grown again as experience comes in, within a budget of work. Their memory favours
steps from rarely visited places, but never rare outcomes, which would exaggerate the noise. Moves
and rewards have linear leaves, and one of a leaf's residuals stands for noise. Endings and masks
are drawn from a leaf's samples. The planner's own Q learns from the λ-returns of short rollouts.

A state's novelty is the share of its tiles that the agent has never entered. Until the planner
finds a goal or a gain, novelty earns a bonus, and it doubts the costs and failures that the model
predicts in novel states. From then on novelty is a risk, and the model hardly extrapolates.
"""
