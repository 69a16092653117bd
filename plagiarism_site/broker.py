"""The embedded broker: Celery's SQLite transport, made prompt and tidy."""

from typing import Any

from kombu.transport import sqlalchemy


class Channel(sqlalchemy.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        message = super()._get(queue)
        # The stock transport keeps delivered messages for ever.
        self.session.query(self.message_cls).filter_by(visible=False).delete(synchronize_session=False)
        self.session.commit()
        return message


class Transport(sqlalchemy.Transport):
    Channel = Channel
    # As a transport option this would be handed on to SQLAlchemy, which rejects it.
    polling_interval = 0.1
