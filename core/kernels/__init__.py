"""Feature maps that make classes linearly separable, and kernels that use them without computing them."""
