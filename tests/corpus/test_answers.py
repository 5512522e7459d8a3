import subprocess
import sys

from support.cli import ENVIRONMENT
from support.shared import SHARED, needs_shared


@needs_shared
def test_every_answer_is_heats():
    command = [sys.executable, SHARED / "check-answers"]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    print(done.stdout)
