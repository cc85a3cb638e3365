"""Finds inputs, runs the stages and publishes the output."""
