"""The language: the tree, its claims and binders, shapes, functions, and where a formula exists."""
