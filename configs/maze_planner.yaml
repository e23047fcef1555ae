# The planner in a maze whose floor is slippery. It learns once what each move does in all cells.
trials: 10
scenario: {name: maze, size: 15, slip: 0.2}
heuristic: planner
