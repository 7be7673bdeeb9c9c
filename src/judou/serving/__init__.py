"""`judou serve`: the models over HTTP, following the registry."""
