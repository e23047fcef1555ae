"""Structs and vectors, of which kernels are made, and their compiler.

Everything here is ordinary Python over NumPy arrays, and runs as such. `compiler` turns a tree
of `Struct` objects into one machine-code function with every method inlined.
"""
