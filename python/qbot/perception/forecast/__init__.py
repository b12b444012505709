"""Forecasts of where a wave will matter: where the enemy aimed, or where it will be when our bullet comes.

Both are one problem, a distribution over guess factors, and share all their code. Some two dozen experts
each give a distribution; a mixture weighs them by their record in this battle; a small network, fitted
beforehand to recorded battles, corrects the mixture.
"""
