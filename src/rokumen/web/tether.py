"""A script that runs a program until its own standard input closes.

Every operating system closes a dead process's pipes, so whoever holds the other end takes the
program with it, however it dies.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress


def run(command: list[str]) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        program = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    except OSError as error:
        sys.exit(str(error))

    def hold() -> None:
        with suppress(OSError):
            os.read(0, 1)
        program.kill()

    with suppress(KeyboardInterrupt):
        threading.Thread(target=hold, daemon=True).start()
        program.wait()
    program.kill()
    program.wait()


if __name__ == "__main__":
    run(sys.argv[1:])
