"""The KFP components: a typed signature and one call into `judou.stages`, each."""
