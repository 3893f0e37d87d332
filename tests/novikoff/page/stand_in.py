"""Apart from the tests, so that a new worker has nothing else to import."""

import os
import time


def stand_in(job, fields):
    """A job that never ends if it is asked to note its start, or that takes its process down."""
    if "started" in fields:
        os.mkdir(fields["started"])
        time.sleep(600)
    return os._exit(1) if "crash" in fields else {"job": job}
