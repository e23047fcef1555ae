"""Figures of results. They use no pyplot, so they leave a notebook's own plots alone."""
