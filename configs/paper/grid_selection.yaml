# Section 4.1 and Appendix B of the grid study: deep pass-back, with greedy or roulette selection.
# The study gives only its default weights, 75/10/10/5; the other two wheels lie on either side.
extends: ../grid_ahc.yaml
trials: 400
episodes: 500

algorithm:
  depth: 1000

sweep:
  cases:
    depth 0: {algorithm.depth: 0}
    greedy: {}
    roulette 90/4/4/2:
      algorithm: {selection: roulette, weights: {highest: 90, lower: 4, unvisited: 4, visited: 2}}
    roulette 75/10/10/5:
      algorithm: {selection: roulette}
    roulette 50/20/20/10:
      algorithm: {selection: roulette, weights: {highest: 50, lower: 20, unvisited: 20, visited: 10}}
