# A profile, and what differs from it. `judou settings` lists every setting.
format_version: 1
profile: quick
default_criterion: starter
