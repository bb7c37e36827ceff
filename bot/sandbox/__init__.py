"""A small Slack workspace on loopback, which the unchanged Bolt app connects to."""

from bot.sandbox.sandbox import Sandbox

__all__ = ["Sandbox"]
