"""Runs the benchmarks one after another, each in a process of its own: python -m benchmarks [TOPIC...]"""

import subprocess
import sys

TOPICS = ("yardstick", "scale", "browser", "cross", "lists", "readers", "reports", "matching", "encoder")


def main() -> None:
    failed = []
    for topic in sys.argv[1:] or TOPICS:
        print(f"== {topic}", flush=True)
        if subprocess.call([sys.executable, "-m", f"benchmarks.{topic}"]):
            failed.append(topic)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
