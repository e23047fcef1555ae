# A maze of your own, drawn in rooms.txt with # (wall), . (floor), S (start) and G (goal).
episodes: 100

scenario:
  name: maze
  layout: rooms.txt    # relative to this config

tiling: tabular        # one weight per cell and action
