"""The public functions. Importing them fills `COMMANDS`."""

from coincide.api.commands import COMMANDS, Command

__all__ = ["COMMANDS", "Command"]
