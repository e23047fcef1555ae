# Figures from S. Bromuri, "Dynamic heuristic acceleration of linearly approximated SARSA(λ): using
# ant colony optimization to learn heuristics dynamically", Journal of Heuristics, 2019.

# Tables 4 to 7, by config. Each figure is [mean, ±]; the paper calls its ± a 95% interval, but the
# author's script prints one standard error. Times are in seconds, on an Intel Core i7-6700HQ.
results:
  mcar_sarsa: {ABS: [103.2, 1], ATBS: [10, 0.4], AIBS: [96.8, 5], ATST: [17.6, 0.2]}
  mcar_static: {ABS: [99.4, 0.8], ATBS: [10, 0.4], AIBS: [97.5, 4], ATST: [18.4, 0.2]}
  mcar_backward: {ABS: [99.1, 0.8], ATBS: [20, 0.6], AIBS: [119, 4.8], ATST: [30, 0.2]}
  mcar_forward: {ABS: [97.9, 0.4], ATBS: [34, 1], AIBS: [116, 4.7], ATST: [49, 0.3]}
  mcar_saved: {ABS: [101, 0.46], ATBS: [12, 0.4], AIBS: [94.4, 4], ATST: [20, 0.2]}
  mcar3d_sarsa: {ABS: [107, 1.2], ATBS: [27, 0.9], AIBS: [125, 4.5], ATST: [40, 0.5]}
  mcar3d_static: {ABS: [99.4, 1.2], ATBS: [45.5, 1.2], AIBS: [130.1, 4.1], ATST: [60, 0.6]}
  mcar3d_backward: {ABS: [99.5, 1], ATBS: [58.8, 1.2], AIBS: [139, 3.6], ATST: [76, 0.7]}
  mcar3d_forward: {ABS: [98.4, 1], ATBS: [118, 2.5], AIBS: [137, 3.8], ATST: [150, 1.4]}
  mcar3d_saved: {ABS: [101.4, 0.7], ATBS: [37, 0.7], AIBS: [144.5, 3.5], ATST: [48.4, 1]}
  maze_sarsa: {ABS: [52.6, 0.3], ATBS: [29, 1.7], AIBS: [93.5, 5], ATST: [40, 1.6]}
  maze_static: {ABS: [51.5, 0.4], ATBS: [22, 1.1], AIBS: [81, 5], ATST: [36, 0.7]}
  maze_backward: {ABS: [52, 0.3], ATBS: [34, 1.2], AIBS: [77, 4.8], ATST: [53, 0.8]}
  maze_forward: {ABS: [51.6, 0.3], ATBS: [48, 1.4], AIBS: [62.8, 4.4], ATST: [77, 1]}
  maze_saved: {ABS: [52.8, 0.3], ATBS: [27, 0.4], AIBS: [78, 4], ATST: [43, 0.2]}
  mcar_shaping: {ABS: [102.2, 0.9], ATBS: [15, 0.6], AIBS: [89, 4.6], ATST: [27, 0.2]}
  mcar_shaping_saved: {ABS: [101.4, 0.4], ATBS: [14, 0.5], AIBS: [75, 4.3], ATST: [27, 0.3]}

# Table 3, by config.
parameters:
  mcar_static: {psi: 0.1, eta: 1}
  mcar_backward: {psi: 0.3, eta: 10, rho: 0.99}
  mcar_forward: {psi: 0.3, eta: 10, rho: 0.99}
  mcar_saved: {psi: 0.1, eta: 5}
  mcar3d_static: {psi: 0.01, eta: 5}
  mcar3d_backward: {psi: 0.1, eta: 10, rho: 0.99}
  mcar3d_forward: {psi: 0.3, eta: 10, rho: 0.99}
  mcar3d_saved: {psi: 0.01, eta: 10}
  maze_static: {psi: 0.1, eta: 1}
  maze_backward: {psi: 0.1, eta: 10, rho: 0.99}
  maze_forward: {psi: 0.1, eta: 10, rho: 0.99}
  maze_saved: {psi: 0.1}  # the paper prints ψ twice, and no η
