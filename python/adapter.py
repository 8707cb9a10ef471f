"""Hands the tasks of `eigengene cells --scheduler` to a Dask cluster.

The command writes lines of JSON to this program: first the run, and then its orders.
Each is answered by a line, and the end of the input cancels what is left. An order only
names a file. It is carried out by a Node process, of which each worker slot keeps one.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
import threading
import time
from subprocess import PIPE, Popen, check_output
from typing import Any

from distributed import Client, Future, Worker, get_worker

Message = dict[str, Any]

CONNECT_SECONDS = 15
QUEUE_SECONDS = 600
RETRIES = 2


def start(run: Message) -> Popen[bytes] | Message:
    """A Node process of the right version, or why there can be none."""
    node, installed = shutil.which("node"), shutil.which("eigengene")
    if node is None:
        return {"fault": "no-node"}
    if installed is None and not os.path.exists(run["script"]):
        return {"fault": "no-package"}
    command = [installed] if installed else [node, run["script"]]
    found = check_output([*command, "--version"], text=True).strip()
    if found != run["version"]:
        return {"fault": "version", "found": found}
    return Popen([*command, "worker"], stdin=PIPE, stdout=PIPE)


def carry_out(run: Message, order: Message, dask_worker: Worker | None = None) -> Message:
    """Raises if the Node process dies, so that Dask tries the order again."""
    worker = dask_worker or get_worker()
    nodes: dict[int, Popen[bytes]] = vars(worker).setdefault(run["name"], {})
    slot = threading.get_ident()
    node = nodes[slot] if slot in nodes and nodes[slot].poll() is None else start(run)
    if isinstance(node, dict):
        return {**node, "worker": worker.address}
    nodes[slot] = node
    assert node.stdin and node.stdout
    node.stdin.write(json.dumps(order).encode() + b"\n")
    node.stdin.flush()
    line = node.stdout.readline()
    if not line:
        raise RuntimeError(f"Node ended with status {node.wait()}")
    return {**json.loads(line), "worker": worker.address}


def stop(run: Message, dask_worker: Worker) -> None:
    for node in vars(dask_worker).pop(run["name"], {}).values():
        node.kill()
        node.wait()


def check(run: Message, order: Message, dask_worker: Worker) -> Message:
    try:
        return carry_out(run, order, dask_worker)
    finally:
        stop(run, dask_worker)


def answer(number: int, message: Message) -> None:
    line = json.dumps({**message, "id": number})
    os.write(sys.stdout.fileno(), f"\neigengene {line}\n".encode())


def serve(client: Client, run: Message) -> None:
    pending: dict[int, Future] = {}

    def report(number: int) -> None:
        try:
            answer(number, pending.pop(number).result())
        except BaseException as error:  # A cancelled future raises no Exception.
            fault = "failed" if client.status == "running" else "no-scheduler"
            answer(number, {"fault": fault, "reason": repr(error)[:500]})

    try:
        for line in sys.stdin.buffer:
            message = json.loads(line)
            number, order = message["id"], message["order"]
            if "inputs" in order:
                found = client.run(check, run, order).values()
                answer(number, next((one for one in found if "fault" in one), {}))
                continue
            key = f"eigengene-{run['name']}-{number}"
            task = client.submit(carry_out, run, order, key=key, retries=RETRIES)
            pending[number] = task
            task.add_done_callback(lambda _, number=number: report(number))
    finally:
        client.cancel(list(pending.values()))
        client.run(stop, run, on_error="ignore")


def watch(client: Client) -> None:
    """Dask would wait for a worker for ever."""
    seen = time.monotonic()
    while time.monotonic() - seen < QUEUE_SECONDS:
        time.sleep(QUEUE_SECONDS / 20)
        if client.nthreads():
            seen = time.monotonic()
    answer(0, {"fault": "no-worker"})


def main() -> None:
    run = json.loads(sys.stdin.buffer.readline())
    # Dask's own limit does not end the wait for a peer that connects and says nothing.
    timer = threading.Timer(CONNECT_SECONDS, answer, [0, {"fault": "no-scheduler"}])
    timer.start()
    try:
        client = Client(run["scheduler"])
    except (OSError, ValueError):
        return answer(0, {"fault": "no-scheduler"})
    finally:
        timer.cancel()
    with client:
        threading.Thread(target=watch, args=[client], daemon=True).start()
        # A cluster that grows on demand starts no worker before it has a task.
        client.submit(os.getpid, pure=False).result()
        answer(0, {})
        serve(client, {**run, "name": client.id})


if __name__ == "__main__":
    main()
