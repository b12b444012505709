"""The errors that users see. Each names its cause and remedy, and carries the command's exit status."""


class QbotError(Exception):
    """Base of every error that is shown without a traceback of Qbot's own."""

    exit_status = 3


class InputError(QbotError):
    """A name, option or file that the user gave cannot be used."""

    exit_status = 2


class EngineError(QbotError):
    """The engine could not start, died, or cut a battle short."""


class RobotError(EngineError):
    """One robot spoiled the battle: it could not be loaded, or it hung. `index` is its place in the battle."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message, index)
        self.index = index

    def __str__(self) -> str:
        return str(self.args[0])


class BrainError(QbotError):
    """A Python brain raised, hung or returned nonsense. The message holds the brain's own traceback."""


class UnloadableRobotError(RobotError, InputError):
    """A Java robot that this Robocode and Java cannot load or start."""

    exit_status = 2
