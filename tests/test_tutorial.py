import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from benchmarks.servers import free_port
from tests.projects import ROOT


def test_the_tutorials_commands_end_in_a_changed_booking(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text(), re.DOTALL)
    script = "".join(blocks).replace("5005", str(free_port()))
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    with (tmp_path / "printed").open("w") as log:
        shell = subprocess.Popen(
            ["bash", "-ec", script],
            cwd=tmp_path,
            env=os.environ | path,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            status = shell.wait(400)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    printed = (tmp_path / "printed").read_text()
    assert status == 0, printed
    assert float(re.search(r"DCDAPolicy +\| ([\d.]+)%", printed)[1]) >= 98
    assert "There's one match. Tapas and Grammar is" in printed
    assert re.search(r"course +changed +reader .* Tapas and Grammar .* 3\n", printed)
