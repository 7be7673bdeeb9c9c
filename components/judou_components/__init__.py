"""The KFP components. Each is a typed signature and one call into `judou.pipeline`."""
