"""Simulated learning in a model of regression trees."""
