"""The readers. Each turns a document into sentences and judges nothing: validation does that."""
