"""The model that an update continues."""

from pydantic import BaseModel

from judou.builtin import PREFIX


class Parent(BaseModel):
    """A registered version by its number, or a built-in model."""

    reference: str
    weights_sha256: str

    @property
    def is_builtin(self) -> bool:
        return self.reference.startswith(PREFIX)
