"""Telling what a student means by a text that they typed."""
