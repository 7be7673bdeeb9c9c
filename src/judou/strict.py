"""The base of every block of settings."""

from pydantic import BaseModel, ConfigDict


class Strict(BaseModel):
    """A pydantic model that refuses unknown keys, infinity and NaN."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, serialize_by_alias=True, coerce_numbers_to_str=True)
