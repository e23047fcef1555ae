"""Turns a config into trials, and spreads them over threads, processes or a cluster."""
