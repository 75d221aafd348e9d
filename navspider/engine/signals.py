"""Scrapy's signals, without looking up the receivers and their parameters again for each of a request's eight."""

import logging
from collections.abc import Callable
from inspect import Parameter, signature
from typing import Any

from pydispatch.dispatcher import getAllReceivers, liveReceivers
from scrapy.exceptions import StopDownload
from scrapy.extensions.feedexport import FeedExporter
from scrapy.signalmanager import SignalManager
from scrapy.utils.defer import ensure_awaitable
from twisted.python.failure import Failure

logger = logging.getLogger(__name__)

Receiver = Callable[..., Any]


class Signals(SignalManager):
    def __init__(self, sender: object) -> None:
        super().__init__(sender)
        self._receivers: dict[object, list[tuple[Receiver, list[str] | None]]] = {}

    def connect(self, receiver: Receiver, signal: Any, **kwargs: Any) -> None:
        self._receivers.clear()
        super().connect(receiver, signal, **kwargs)

    def disconnect(self, receiver: Receiver, signal: Any, **kwargs: Any) -> None:
        self._receivers.clear()
        super().disconnect(receiver, signal, **kwargs)

    def disconnect_all(self, signal: Any, **kwargs: Any) -> None:
        self._receivers.clear()
        super().disconnect_all(signal, **kwargs)

    def send_catch_log(self, signal: Any, **kwargs: Any) -> list[tuple[Any, Any]]:
        if "sender" in kwargs or "dont_log" in kwargs:
            return super().send_catch_log(signal, **kwargs)
        results = []
        for receiver, arguments in self._calls(signal, kwargs):
            try:
                result = receiver(**arguments)
            except Exception as error:
                result = Failure()
                if not isinstance(error, StopDownload):
                    logger.exception("Error caught on signal handler: %s", receiver)
            results.append((receiver, result))
        return results

    async def send_in_turn(self, signal: object, **kwargs: Any) -> list[Exception]:
        """Gives the feeds' errors, and logs those of all other receivers.

        `send_catch_log_async` makes a task of each receiver, which costs more than storing a record.
        """
        failures = []
        for receiver, arguments in self._calls(signal, kwargs):
            try:
                if (result := receiver(**arguments)) is not None:
                    await ensure_awaitable(result)
            except Exception as error:
                if isinstance(getattr(receiver, "__self__", None), FeedExporter):
                    failures.append(error)
                else:
                    logger.exception("Error caught on signal handler: %s", receiver)
        return failures

    def _calls(self, signal: object, sent: dict[str, Any]) -> list[tuple[Receiver, dict[str, Any]]]:
        """Each receiver with those of the arguments that it takes."""
        if (receivers := self._receivers.get(signal)) is None:
            live = liveReceivers(getAllReceivers(self.sender, signal))
            receivers = self._receivers[signal] = [(receiver, _names_taken_by(receiver)) for receiver in live]
        sent["signal"], sent["sender"] = signal, self.sender
        return [
            (receiver, sent if names is None else {name: sent[name] for name in names if name in sent})
            for receiver, names in receivers
        ]


def _names_taken_by(receiver: Receiver) -> list[str] | None:
    """None if it takes any."""
    parameters = signature(receiver, follow_wrapped=False).parameters
    return None if any(one.kind is Parameter.VAR_KEYWORD for one in parameters.values()) else list(parameters)
