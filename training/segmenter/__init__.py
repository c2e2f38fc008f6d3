"""Trains the network that tells the kinds of ink in a chart apart."""
