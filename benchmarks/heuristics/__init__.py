"""The planner against tuned rivals; docs/heuristics.md reports the results."""
