#!/bin/sh
# Sets up .venv with Python 3.10, the pinned packages and this checkout.
set -eu
cd "$(dirname "$0")/.."

UV_VERSION=0.14.0

# A python3.10 on PATH may be a pyenv shim that fails, so each candidate is run.
is_suitable() {
    "$1" -c 'import sys, venv, ensurepip; sys.exit(sys.version_info[:2] != (3, 10))' 2>/dev/null
}

find_python() {
    for candidate in "${PYTHON:-}" python3.10 python3 python .tools/python/bin/python \
        "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.10*/bin/python \
        "$(uv python find 3.10 2>/dev/null || true)"; do
        if is_suitable "$candidate"; then
            echo "$candidate"
            return
        fi
    done
    return 1
}

install_python() {
    for conda in micromamba mamba conda; do
        if command -v "$conda" >/dev/null; then
            echo "Installing Python 3.10 with $conda..."
            "$conda" create --quiet --yes --prefix "$PWD/.tools/python" \
                --override-channels --channel conda-forge python=3.10 >/dev/null && return
        fi
    done
    command -v uv >/dev/null && uv python install 3.10
}

if ! is_suitable .venv/bin/python; then
    find_python >/dev/null || install_python || true
    if ! python=$(find_python); then
        echo "Rasa needs Python 3.10: install uv (https://docs.astral.sh/uv/) and run this again, or set PYTHON to one." >&2
        exit 1
    fi
    "$python" -m venv --clear .venv
fi

echo "Installing Rasa and rasa_rl_policies into .venv..."
[ -x .venv/bin/uv ] || .venv/bin/python -m pip install --quiet --quiet --disable-pip-version-check "uv==$UV_VERSION"
.venv/bin/uv pip install --quiet --python .venv/bin/python --compile-bytecode \
    --constraint constraints.txt --editable '.[dev]'

packages=$(.venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp scripts/quiet_rasa.py "$packages/"
echo "import quiet_rasa" >"$packages/quiet_rasa.pth"
# `rasa test` reads every test story under the project, this sample of Rasa's own included.
rm -f "$packages/rasa/cli/initial_project/tests/test_stories.yml"
