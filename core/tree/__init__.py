"""Decision trees: select the split with the highest impurity decrease, then recurse into each child."""
