"""Prints how many of Qbot's kernels are loaded as each of two champions starts each round."""

import sys

import qbot
from qbot.brains.champion import Champion


class Counting(Champion):
    def start_round(self):
        super().start_round()
        modules = [module for name, module in list(sys.modules.items()) if name.startswith("qbot.")]
        functions = {id(function): function for module in modules for function in vars(module).values()}
        print(sum(len(getattr(function, "overloads", ())) for function in functions.values()))


qbot.Simulator().fight("sim.Walls", "sim.Tracker", rounds=1)
qbot.Simulator().fight(Counting("random"), Counting("shield"), rounds=4, seed=1)
