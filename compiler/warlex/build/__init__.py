"""Finds the inputs, runs the stages and publishes the output."""

from warlex.build.compiling import compile_corpus
from warlex.build.summary import NothingToCompile, Summary

__all__ = ["NothingToCompile", "Summary", "compile_corpus"]
