"""From the cron that people write to the one that KFP reads."""

from datetime import UTC, datetime

from croniter import CroniterError, croniter

from judou.errors import JudouError


def kfp_cron(cron: str) -> str:
    """Turn a five-field cron into the six fields that KFP reads.

    KFP wants seconds first, and misreads five fields. Values are spelt out, since dialects differ on ranges.
    """
    try:
        fields, nth_weekdays = croniter.expand(cron) if len(cron.split()) == 5 else ([], {})
        plain = fields and not nth_weekdays and all(v == "*" or isinstance(v, int) for field in fields for v in field)
        if plain and "w" not in cron.split()[2].lower() and next_times(cron, 1):
            return " ".join(["0", *(",".join(map(str, field)) for field in fields)])
    except CroniterError:
        pass
    raise JudouError(
        f"{cron!r} is no cron that KFP can run. Give five plain fields in quotes (minute, hour, day, month, weekday), "
        "as in '30 2 * * mon'."
    )


def next_times(cron: str, count: int) -> list[datetime]:
    """The next times at which a five-field cron fires, in UTC."""
    times = croniter(cron, datetime.now(UTC))
    return [times.get_next(datetime) for _ in range(count)]
