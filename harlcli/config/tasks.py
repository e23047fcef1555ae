"""Which settings make the task, and not the method. Reports ask too, so it imports nothing."""

TASK_KEYS = ("scenario", "episodes", "steps")


def is_task_key(key: str) -> bool:
    """Whether cells that differ in it face different tasks."""
    return key.partition(".")[0] in TASK_KEYS
