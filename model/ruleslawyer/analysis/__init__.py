"""Asks the engines, weighs their answers, and turns them into results."""
