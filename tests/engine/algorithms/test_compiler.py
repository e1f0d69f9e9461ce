import os
import shutil
import subprocess
import sys
from pathlib import Path

from banditscope.engine.algorithms.compiled import compiler


def test_an_edit_to_any_file_that_a_kernel_could_use_changes_the_cache_key(tmp_path):
    copy = shutil.copytree(compiler.ENGINE, tmp_path / "engine", ignore=shutil.ignore_patterns("__pycache__"))
    keys = [compiler.cache_key(copy)]
    assert keys == [compiler.cache_key(compiler.ENGINE)]
    for name in (
        "algorithms/sequential/ids.py",
        "algorithms/compiled/ridge_kernels.py",
        "common/rounding.py",
        "problem/bandit.py",
    ):
        (copy / name).write_bytes((copy / name).read_bytes() + b"# edited")
        keys.append(compiler.cache_key(copy))
    assert len(set(keys)) == 5


SUM_OF_SQUARES = """
import numpy as np
from banditscope.engine.algorithms.compiled import compiler, vectors
print(compiler.compiled(vectors.dot)(np.arange(4.0), np.arange(4.0)))
"""


def compiled_with(cache):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(cache)}
    done = subprocess.run([sys.executable, "-c", SUM_OF_SQUARES], capture_output=True, env=environment)
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, b"14.0", b"")


def test_a_damaged_cache_is_compiled_again_and_none_is_needed(tmp_path):
    cache = str(tmp_path / "cache")
    compiled_with(cache)
    shutil.copytree(cache, tmp_path / "sound")
    for pattern, kept in (("*.nbi", 0), ("*.nbc", 500)):
        shutil.copytree(tmp_path / "sound", cache, dirs_exist_ok=True)
        damaged = min(Path(cache).rglob(pattern))
        damaged.write_bytes(damaged.read_bytes()[:kept])
        compiled_with(cache)
        assert not damaged.exists()

    (tmp_path / "file").touch()  # nothing can be made below a file, not even by root
    compiled_with(tmp_path / "file" / "cache")
    assert not list(compiler.ENGINE.rglob("*.nbi"))


EVERY_LOOP = """
from banditscope.engine import run
from banditscope.engine.algorithms import ALGORITHMS
regrets = [float(run("optimism-d2-eps0.2", name, horizon=30).regret[-1]) for name in ALGORITHMS]
regrets.append(float(run("chu", horizon=30).regret[-1]))
"""


def test_cached_loops_give_the_same_runs_in_a_process_that_never_loads_the_compiler():
    here = {}
    exec(EVERY_LOOP, here)  # which also fills the cache
    report = "import sys; print(regrets, 'numba.np.linalg' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", EVERY_LOOP + report], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == (f"{here['regrets']} False", "")
