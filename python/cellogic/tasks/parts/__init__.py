"""Runs a model on a table that comes in parts: the partitions of a Dask DataFrame, or files.

A first pass surveys the parts, so that each column is read in one way throughout. The second runs the model's own
`apply` on each part, with those rows of the other parts that it may read.
"""
