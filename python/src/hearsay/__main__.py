"""``python -m hearsay ARGUMENTS`` runs the binary's command line."""

import os
import signal
import subprocess
import sys

from hearsay._binary import find
from hearsay._errors import HearsayError

try:
    command = [find(None), *sys.argv[1:]]
except HearsayError as error:
    sys.exit(str(error))
if os.name == "posix":
    os.execv(command[0], command)
signal.signal(signal.SIGINT, lambda *_: None)  # the binary gets it too, and saves its work
sys.exit(subprocess.call(command))
