"""A brain that does nothing, so that only the harness is timed."""

import qbot

NOTHING = qbot.Command()


class Empty(qbot.Brain):
    def act(self, obs):
        return NOTHING
