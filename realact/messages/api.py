"""What the clients of the live API give to the engine, and the report that ends each of their commands."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from realact.messages.questions import Way

CommandId = int | str | None
Outcome = Literal["finished", "answered", "timeout", "left", "interrupted", "refused"]


@dataclass(frozen=True, slots=True)
class ApiCommand:
    """A client's JSON `command`, without its `id`. One that the server found faulty has the `refusal`'s reason."""

    client: str
    id: CommandId
    command: dict[str, Any]
    time: float
    refusal: str | None = None
    type: Literal["api_command"] = "api_command"


@dataclass(frozen=True, slots=True)
class ApiDisconnect:
    """A report that a client with unfinished commands has gone."""

    client: str
    time: float
    type: Literal["api_disconnect"] = "api_disconnect"


@dataclass(frozen=True, slots=True)
class Done:
    """A report that a command is over. A question's has the `answer`, and the way `by` which it came.

    `text` is what the visitor said in free text. Only the client that asked is sent it.
    """

    client: str
    id: CommandId = None
    outcome: Outcome = "finished"
    answer: str | None = None
    by: Way | None = None
    reason: str | None = None
    text: Annotated[str | None, Field(exclude=True)] = None
    type: Literal["done"] = "done"
