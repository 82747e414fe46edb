"""A multilayer perceptron: its forward pass, its backpropagation and its training."""
