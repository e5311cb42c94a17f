"""Labelled jaws, their augmentation and the examples made from them."""
