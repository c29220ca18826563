"""`total-recall` on the tests' PATH. It hands hooks to `server.py`, and the rest to the real script."""

import marshal
import os
import socket
import sys

address, script, *arguments = sys.argv[1:]
if arguments[:1] not in (["hook"], ["merge-driver"], ["claude-hook"]):
    os.execv(script, [script, *arguments])
with socket.socket(socket.AF_UNIX) as server:
    server.connect(address)
    socket.send_fds(server, [b"."], [0, 1, 2, os.open(".", os.O_RDONLY)])
    server.sendall(marshal.dumps((arguments, dict(os.environ), os.umask(0), os.getpid())))
    server.shutdown(socket.SHUT_WR)
    sys.exit(server.recv(1)[0])
