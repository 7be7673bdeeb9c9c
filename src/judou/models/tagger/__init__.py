"""The network that both large models share: an encoder with a tagging head."""
