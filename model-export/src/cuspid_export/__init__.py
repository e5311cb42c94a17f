"""Trains PointRegion networks and exports them as Cuspid model files."""
