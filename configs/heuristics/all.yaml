# Every heuristic. Those with settings to tune get up to 10 cells each.
extends: untuned.yaml

sweep:
  cases:
    static:
      heuristic: static
      grid: {heuristic.psi: [0.01, 0.1, 0.3, 0.5, 0.75, 0.9, 0.97, 1]}
    backward:
      heuristic: pheromone
      grid: {heuristic.psi: &psi [0.01, 0.03, 0.1, 0.3, 0.6], heuristic.rho: &rho [0.9, 0.99]}
    forward:
      heuristic: {name: pheromone, strategy: forward}
      grid: {heuristic.psi: *psi, heuristic.rho: *rho}
    bounds:
      heuristic: pheromone
      grid: {heuristic.psi: *psi, heuristic.bounds: [[0.01, 0.2], [0.05, 1]]}
    ranked:
      heuristic: {name: pheromone, deposit: ranked}
      grid: {heuristic.psi: *psi, heuristic.ranks: [3, 10]}
    adaptive_psi:
      heuristic: {name: pheromone, adaptive_psi: true}
      grid: {heuristic.psi: [0.03, 0.1, 0.3, 0.6, 0.9], heuristic.rho: *rho}
    colony:
      heuristic: pheromone
      grid: {heuristic.psi: *psi, heuristic.colony: [2, 5]}
    joint:
      heuristic: {name: pheromone, links: joint}
      grid: {heuristic.psi: *psi, heuristic.rho: *rho}
    soft:
      heuristic: pheromone
      grid: {heuristic.psi: *psi, heuristic.advice: [proportional, softmax]}
    saved:
      heuristic: {name: saved, source: ../mcar_backward.yaml}
      grid: {heuristic.psi: [0.001, 0.01, 0.03, 0.1, 0.3, 0.5, 0.75, 0.9]}
