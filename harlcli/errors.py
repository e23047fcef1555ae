"""The errors that users see as a message instead of a traceback."""


class HarlError(Exception):
    """Work that could not be done."""


class InputError(HarlError):
    """A mistake in a config, a file or an argument."""


class SettingError(InputError):
    """A setting that cannot work. Whoever holds the config adds the file and line of `key`."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key = key
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}"
