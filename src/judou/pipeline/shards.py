"""The rows by which `cluster.shards` pods share the work of one stage."""

from dataclasses import replace

from judou.pipeline.costs import Cost, DataSizes
from judou.pipeline.stage import Stage
from judou.settings.cluster import MOST_SHARDS
from judou.settings.schema import Settings


def with_shards(whole: Stage, joiner: str) -> list[Stage]:
    """A stage, each shard that it could have, and the stage that joins them and then stands in for it."""

    def is_shared(settings: Settings) -> bool:
        return whole.when(settings) and settings.cluster.shards > 1

    def shard(number: int) -> Stage:
        def cost(sizes: DataSizes, settings: Settings) -> Cost:
            work, data_use = whole.cost(sizes, settings) if whole.cost else Cost(0)
            return Cost(work / settings.cluster.shards, data_use if number == 1 else "")

        def when(settings: Settings) -> bool:
            return is_shared(settings) and number <= settings.cluster.shards

        reads = (*whole.reads, "cluster.shards")
        return replace(whole, shard=number, reads=reads, when=when, reported=False, cost=cost)

    shards = [shard(number) for number in range(1, MOST_SHARDS + 1)]
    inputs = {each.title: each.name for each in shards}
    joined = Stage(whole.model, joiner, inputs, whole.output, libraries=("numpy",), reported=whole.reported)
    return [whole, *shards, replace(joined, when=is_shared, replaces=whole.name)]
