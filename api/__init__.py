"""Descent Lab: learn how models train by watching one train."""
