"""The table of stages, their plans and their cache. Nothing here knows KFP."""
