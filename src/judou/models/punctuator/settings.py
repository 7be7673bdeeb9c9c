"""The block `punctuator`."""

from pydantic import Field

from judou.models.tagger.settings import Head, TaggerSettings


class PunctuatorSettings(TaggerSettings):
    """A tagger's settings, with the punctuator's head and the biases that dev chooses from."""

    head: Head = Field(description="linear, crf, bilstm or bilstm-crf.")
    mark_biases: list[float] = Field(min_length=1, description="Amounts to take off O's score. Dev picks one.")
