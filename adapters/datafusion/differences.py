"""Where DataFusion means something else than PostgreSQL, by design, and no setting changes it."""

from values import Message


def difference(request: Message) -> str | None:
    return None
