"""`total-recall` on the tests' PATH. It hands its work to `server.py`."""

import marshal
import os
import socket
import sys

address, *arguments = sys.argv[1:]
with socket.socket(socket.AF_UNIX) as server:
    server.connect(address)
    socket.send_fds(server, [b"."], [0, 1, 2, os.open(".", os.O_RDONLY)])
    server.sendall(marshal.dumps((arguments, dict(os.environ), os.umask(0), os.getpid())))
    server.shutdown(socket.SHUT_WR)
    sys.exit(server.recv(1)[0])
