"""The other tools, each given the same files with the same flags."""
import json
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass

from measure import CORES, run, run_all, wait_for


@dataclass
class Unit:
    path: str
    directory: str
    flags: list


def gcc(units):
    return run_all([(u.directory, ["gcc", "-fsyntax-only", "-w", *u.flags, u.path]) for u in units])


def smatch(program, units):
    """One pass. Smatch needs several, and a database, before facts cross functions."""
    def words(flag):
        return ["-include", flag[len("-include"):]] if flag.startswith("-include") else [flag]

    return run_all([(u.directory, [program, "-p=kernel", "--info", "-D__CHECKER__",
                                   *(word for flag in u.flags for word in words(flag)), u.path])
                    for u in units], accept=(0, 1))


def gnu_global(root, files, folder):
    """The cost of its index, a query that lacks only the symbol, and the query's environment."""
    folder.mkdir()
    (folder / "files").write_text("".join(f"{name}\n" for name in files))
    build = run(["gtags", "-f", folder / "files", folder], cwd=root)
    place = {"GTAGSROOT": str(root), "GTAGSDBPATH": str(folder), "PATH": "/usr/local/bin:/usr/bin"}
    return build, [shutil.which("global"), "-rx"], place


def cscope(root, files, folder):
    folder.mkdir()
    (folder / "files").write_text("".join(f"{name}\n" for name in files))
    common = ["cscope", "-q", "-f", folder / "cscope.out"]
    build = run([*common, "-b", "-k", "-i", folder / "files"], cwd=root)
    return build, [shutil.which("cscope"), *common[1:], "-d", "-L", "-0"], {}


def clangd_program():
    return shutil.which("clangd-19") or shutil.which("clangd")


def clangd(units, folder, program=None):
    """Its background index, from the start of the server until it reports the end."""
    folder.mkdir()
    (folder / "compile_commands.json").write_text(json.dumps([
        {"directory": u.directory, "file": u.path, "arguments": ["clang", "-w", *u.flags, u.path]}
        for u in units]))
    started = time.monotonic()
    server = subprocess.Popen(
        [program or clangd_program(), "--background-index", "--background-index-priority=normal",
         f"-j={CORES}", f"--compile-commands-dir={folder}"],
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
        env={"XDG_CACHE_HOME": str(folder)})

    def send(**message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()

    def receive():
        header = server.stdout.readline()
        if not header:
            sys.exit("clangd ended before its index was built")
        server.stdout.readline()
        return json.loads(server.stdout.read(int(header.split(b":")[1])))

    send(id=0, method="initialize", params={"capabilities": {"window": {"workDoneProgress": True}}})
    receive()
    # It starts to index when a file is opened.
    send(method="textDocument/didOpen", params={"textDocument": {
        "uri": (folder / "start.c").as_uri(), "languageId": "c", "version": 1, "text": ""}})
    shards = folder / ".cache/clangd/index"
    while True:
        message = receive()
        if message.get("method") == "window/workDoneProgress/create":
            send(id=message["id"], result=None)
        elif (message.get("method") == "$/progress" and message["params"]["value"]["kind"] == "end"
              and any(shards.glob("*.c.*.idx"))):
            break
    send(id=1, method="shutdown")
    send(method="exit")
    return wait_for(server, started)
